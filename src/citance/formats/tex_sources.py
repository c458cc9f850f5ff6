"""The files of a LaTeX project, in a folder or an archive. Nothing outside it is read, and nothing is written."""

import gzip
import io
import posixpath
import re
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from citance.core.errors import FileError
from citance.formats.files import decode, read_text
from citance.formats.limits import MAX_TEXT_BYTES, MEGABYTE

SOURCE_SUFFIXES = (".tex", ".bbl", ".bib")
_MAX_INCLUDES = 2000
_INCLUDE = re.compile(r"\\(?:input|include|subfile)(?:\s*\{([^{}]{1,300})\}| ([\w./-]{1,300}))")
_DOCUMENT_CLASS = re.compile(
    r"(?m)^[^%\n]{0,80}\\document(?:class|style)\b(?![^\n]*\{(?:standalone|subfiles)\})"
)


def is_main_file(text: str) -> bool:
    return _DOCUMENT_CLASS.search(text) is not None


def uncommented(source: str) -> str:
    return re.sub(r"(?m)^[ \t]*%.*\n|(?<!\\)%.*", "", source)


@dataclass(frozen=True, slots=True)
class Project:
    """`read` gives a file's text by its path from the main file's folder, or None."""

    path: Path
    main: str
    read: Callable[[str], str | None]

    def flattened(self) -> str:
        """The main file with its includes in place."""
        included, size = 0, 0

        def expand(name: str, parents: tuple[str, ...]) -> str:
            nonlocal included, size
            text = (
                ""
                if name.removesuffix(".tex") in parents
                else self.read(f"{name}.tex") or self.read(name) or ""
            )
            included, size = included + 1, size + len(text)
            if included > _MAX_INCLUDES or size > MAX_TEXT_BYTES or len(parents) > 20:
                raise FileError(
                    self.path, "its \\input commands multiply without end", "Check them for a loop"
                )
            return _INCLUDE.sub(
                lambda m: expand((m[1] or m[2]).strip(), (*parents, name.removesuffix(".tex"))),
                uncommented(text),
            )

        return expand(self.main, ())


def project_around(main: Path) -> Project:
    folder = main.parent.resolve()

    def read(name: str) -> str | None:
        if name == main.name:
            return read_text(main)
        try:
            path = (folder / name).resolve()
            return read_text(path) if path.is_relative_to(folder) and path.is_file() else None
        except (OSError, ValueError, RuntimeError):
            return None

    return Project(main, main.name, read)


def project_in_archive(path: Path) -> Project:
    try:
        files = {posixpath.normpath(name): decode(data) for name, data in _members(path)}
    except (
        tarfile.TarError,
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        OSError,
        RuntimeError,
        ValueError,
    ) as error:
        raise FileError(
            path, "the archive is damaged, encrypted or cut short", "Download it again"
        ) from error
    mains = [name for name, text in files.items() if name.endswith(".tex") and is_main_file(text)]
    if not mains:
        raise FileError(path, "this archive holds no LaTeX document", "Unpack it, and add the papers in it")
    main = max(mains, key=lambda name: (f"{name[:-4]}.bbl" in files, len(files[name])))
    folder, name = posixpath.split(main)
    return Project(path, name, lambda wanted: files.get(posixpath.normpath(posixpath.join(folder, wanted))))


def _members(path: Path) -> Iterator[tuple[str, bytes]]:
    budget = MAX_TEXT_BYTES

    def spend(size: int) -> None:
        nonlocal budget
        if (budget := budget - size) < 0:
            raise FileError(
                path, f"it unpacks to over the limit of {MAX_TEXT_BYTES // MEGABYTE} MB", "Add its .tex file"
            )

    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            for entry in archive.infolist():
                if entry.filename.endswith(SOURCE_SUFFIXES):
                    spend(entry.file_size)
                    yield entry.filename, archive.read(entry)
        return
    with path.open("rb") as raw:
        data = (gzip.GzipFile(fileobj=raw) if raw.peek(2).startswith(b"\x1f\x8b") else raw).read(budget + 1)
    spend(len(data))
    if data[257:262] != b"ustar":  # arXiv gzips a paper of one file without tar
        yield "main.tex", data
        return
    with tarfile.open(fileobj=io.BytesIO(data), mode="r:") as tar:
        for member in tar:
            if member.isreg() and not member.issparse() and member.name.endswith(SOURCE_SUFFIXES):
                yield member.name, data[member.offset_data : member.offset_data + member.size]
