"""Long lists of short texts, one a line, plain or gzipped."""

import gzip
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import IO, cast

from citance.core.errors import FileError
from citance.formats.files import HEAD_BYTES, as_text, decode, is_binary, opened
from citance.formats.limits import MAX_LINE_CHARS


def read_lines(path: Path) -> Iterator[str]:
    """Streamed, so a list of any length takes the same memory."""
    with opened(path) as raw:
        file = gzip.GzipFile(fileobj=raw) if raw.peek(2).startswith(b"\x1f\x8b") else raw
        try:
            head = file.peek(HEAD_BYTES)
            if not head or head.startswith(b"%PDF-") or is_binary(decode(head)):
                cause = "this is a binary file" if head else "the file is empty"
                raise FileError(path, cause, "Give plain or gzipped text, with one short text on each line")
            text = as_text(cast(IO[bytes], file), head)
            for number, line in enumerate(iter(lambda: text.readline(MAX_LINE_CHARS), ""), start=1):
                if len(line) >= MAX_LINE_CHARS:
                    cause = f"line {number} is over the limit of {MAX_LINE_CHARS:,} characters"
                    raise FileError(path, cause, "Put one short text on each line")
                yield line
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise FileError(path, "the gzip file is damaged or cut short", "Download it again") from error
