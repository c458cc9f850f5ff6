"""Uploaded files: saved under names of our own making, and kept from naming any other file."""

import os
import re
import shutil
import tempfile
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import BinaryIO

from citance.core.errors import FileError, LibraryError, UsageError
from citance.core.results import Addition, Check, Results
from citance.formats.files import HEAD_BYTES, decode, is_binary, read_text
from citance.formats.papers import depends_on_other_files, is_export
from citance.formats.plain import named_bibliographies
from citance.library import Library
from citance.text.cleaning import clean
from citance.web.limits import MAX_FILES

_COMPANIONS = frozenset({".bib", ".bbl", ".sty", ".cls", ".bst", ".json", ".ris"})
_NAME_BYTES = 150


@dataclass(frozen=True)
class Upload:
    """The files of one request, together in a new folder, as a LaTeX or Markdown source needs its .bib."""

    folder: Path
    files: Sequence[Path]

    @classmethod
    def saved(cls, sent: Sequence[tuple[str, BinaryIO]], under: Path | None = None) -> "Upload":
        if not 1 <= len(sent) <= MAX_FILES:
            raise UsageError(f"Send from 1 to {MAX_FILES} files at once, as the form field `files`.")
        files: list[Path] = []
        try:
            if under:
                under.mkdir(parents=True, exist_ok=True)
            folder = Path(tempfile.mkdtemp(prefix="upload-", dir=under)).resolve()
            for position, (name, content) in enumerate(sent):
                if (path := folder / _safe(name)).exists():
                    (path := folder / f".{position}" / path.name).parent.mkdir()
                with path.open("xb") as file:
                    shutil.copyfileobj(content, file)
                files.append(path)
        except OSError as error:
            raise LibraryError(
                f"The upload cannot be saved: {error.strerror}. Free some space on the server."
            ) from error
        return cls(folder, files)

    def discard(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)

    def papers(self) -> list[Path]:
        """Without the files that only serve a LaTeX or Markdown source among them."""
        is_main = {file: _holds(depends_on_other_files, file) for file in self.files}
        if not any(is_main.values()) and not any(file.suffix == ".md" for file in self.files):
            return list(self.files)
        parts = _COMPANIONS | ({".tex"} if any(is_main.values()) else set())
        return [file for file in self.files if is_main[file] or file.suffix.lower() not in parts]

    def add_to(self, library: Library) -> Results[Addition]:
        rows, wanted = [], []
        for file in self.papers():
            try:
                wanted.append(self._confined(file))
            except FileError as error:
                rows.append(Addition(str(file), None, "failed", error=str(error)))
        rows += library.add(wanted)
        if not any(Path(paper.path).is_relative_to(self.folder) for paper in library.papers()):
            self.discard()
        for failed in {row.path for row in rows} - {row.path for row in rows if row.paper}:
            Path(failed).unlink(missing_ok=True)
        return Results(
            Addition,
            (replace(r, path=Path(r.path).name, error=r.error and self._unplaced(r.error)) for r in rows),
        )

    def check_against(self, library: Library, method: str) -> Results[Check]:
        try:
            if len(papers := self.papers()) != 1:
                raise UsageError("Send one manuscript: alone, or with the .tex and .bib files that it needs.")
            return library.check(self._confined(papers[0]), method=method)
        except FileError as error:
            raise UsageError(self._unplaced(str(error))) from None
        finally:
            self.discard()

    def _confined(self, file: Path) -> Path:
        if is_export(file):
            raise FileError(
                file, "a bibliography names files on your own machine", "Send the PDFs, or use `citance add`"
            )
        with file.open("rb") as content:
            if is_binary(head := decode(content.read(HEAD_BYTES))) or not head.lstrip().startswith("---"):
                return file
        if any(Path(name).name != name for name in named_bibliographies(read_text(file))):
            remedy = "Name it without a folder in the front matter, and send it with the text"
            raise FileError(file, "its bibliography is in another folder", remedy)
        return file

    def _unplaced(self, message: str) -> str:
        return re.sub(rf"{re.escape(f'{self.folder}{os.sep}')}(?:\.\d+.)?", "", message)


def _safe(name: str) -> str:
    last = re.sub(r'[<>:"|?*]', "_", clean(re.split(r"[/\\]", name)[-1])).strip(". ")
    return last.encode()[-_NAME_BYTES:].decode(errors="ignore").lstrip(". ") or "paper"


def _holds(test: Callable[[Path], bool], file: Path) -> bool:
    with suppress(FileError):
        return test(file)
    return False
