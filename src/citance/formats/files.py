"""Opening files as people save them, and saying why when that fails."""

import codecs
import io
import os
import re
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, TextIO, TypeAlias

from citance.core.errors import FileError, did_you_mean
from citance.formats.limits import MAX_TEXT_BYTES, MEGABYTE

PathLike: TypeAlias = str | os.PathLike[str]

HEAD_BYTES = 8192

_BOMS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


class NotAPaperError(FileError):
    """A sound file of a kind that often lies beside papers, such as a table."""


def missing(path: Path) -> FileError:
    near = did_you_mean(path.name, (sibling.name for sibling in path.parent.glob("*")))
    return FileError(path, "no such file or folder", f"{near} Check the path".strip())


@contextmanager
def opened(path: Path, regular: bool = False) -> Iterator[io.BufferedReader]:
    """`regular` refuses a pipe or a device, which can be read only once and may never end."""
    try:
        if regular and not (stat.S_ISREG(path.stat().st_mode) or path.is_dir()):
            raise FileError(path, "this is not a regular file", "Save its content to a file and name that")
        with path.open("rb") as file:
            yield file
    except FileNotFoundError:
        raise missing(path) from None
    except OSError as error:
        raise FileError(
            path, f"cannot be read ({error.strerror})", "Name a file that you may read"
        ) from error


def check_size(path: Path, limit: int) -> None:
    status = path.stat()
    if stat.S_ISREG(status.st_mode) and status.st_size > limit:
        cause = f"at {status.st_size // MEGABYTE:,} MB it is over the limit of {limit // MEGABYTE:,} MB"
        raise FileError(path, cause, "Split it into smaller files")


def encoding_of(head: bytes) -> str:
    for bom, encoding in _BOMS:
        if head.startswith(bom):
            return encoding
    even, odd = head[0::2].count(0), head[1::2].count(0)
    if max(even, odd) > len(head) / 3 and min(even, odd) <= len(head) / 50:
        return "utf-16-le" if odd > even else "utf-16-be"
    return "utf-8-sig"


def as_text(file: IO[bytes], head: bytes) -> TextIO:
    """UTF-8, -16 or -32, told from the first bytes. Bytes that are not UTF-8 are read as Windows-1252."""
    codecs.register_error("windows-1252-fallback", _as_windows_1252)
    encoding = encoding_of(head)
    errors = "windows-1252-fallback" if encoding == "utf-8-sig" else "replace"
    return io.TextIOWrapper(file, encoding=encoding, errors=errors)


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    if not isinstance(error, UnicodeDecodeError):
        raise error
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


def decode(data: bytes) -> str:
    return as_text(io.BytesIO(data), data[:HEAD_BYTES]).read()


def is_binary(text: str) -> bool:
    sample = text[:HEAD_BYTES]
    odd = len(re.findall("[\x00-\x08\x0e-\x1b\ufffd]", sample))
    return odd > 2 and odd > len(sample) / 30


def read_text(path: Path) -> str:
    with opened(path) as file:
        check_size(path, MAX_TEXT_BYTES)
        text = decode(file.read())
    if is_binary(text):
        raise FileError(path, "this is a binary file, not text", "Save it as text or CSV")
    return text


@contextmanager
def writing(path: Path) -> Iterator[TextIO]:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("w", encoding="utf-8", newline="") as file:
            yield file
    except OSError as error:
        raise FileError(path, f"cannot be written ({error.strerror})", "Choose another place") from error
