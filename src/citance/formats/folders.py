"""The files in a folder that may be papers, and names for them."""

import os
from collections.abc import Iterator
from pathlib import Path

from citance.formats.papers import figures_of

_CLUTTER = (
    "__MACOSX",
    "__pycache__",
    "Thumbs.db",
    "desktop.ini",
    "citance.sqlite",
    "citance-index",
    "citance-writer",
    "citance-uploads",
)


def files_in(path: Path) -> Iterator[Path]:
    if not os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises where it may not look)
        yield path
        return
    unreadable: list[OSError] = []
    figures: dict[str, set[str]] = {}
    for folder, subfolders, names in os.walk(path, onerror=unreadable.append):
        own = figures_of(Path(folder)) if any(name.endswith(".tex") for name in names) else set()
        figures[folder] = hidden = figures.get(os.path.dirname(folder), set()) | own  # noqa: PTH120
        names = [
            name for name in names if not hidden or Path(name).stem not in hidden or name.endswith(".tex")
        ]
        subfolders[:] = sorted(filter(_is_wanted, subfolders))
        yield from (Path(folder, name) for name in sorted(filter(_is_wanted, names)))
    yield from (Path(error.filename) for error in unreadable)


def _is_wanted(name: str) -> bool:
    return not name.startswith((".", "~$", *_CLUTTER))


def printable(path: Path | str) -> str:
    """File names need not be valid Unicode, but what is stored and printed must be."""
    return os.fsencode(path).decode("utf-8", "backslashreplace")


def absolute(path: Path) -> str:
    return printable(os.path.realpath(path))
