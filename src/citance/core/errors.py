"""Errors that a user can act on. Each message gives the cause and the remedy."""

from collections.abc import Iterable
from difflib import get_close_matches
from os import PathLike, fspath


class CitanceError(Exception):
    """Base of every error that is not a bug."""


class UsageError(CitanceError, ValueError):
    """An argument cannot be used as given."""


class NotFoundError(CitanceError, LookupError):
    """A library, paper or method of that name does not exist."""


class LibraryError(CitanceError):
    """A library cannot be opened or written."""


class ResourceError(CitanceError):
    """A model, lexicon or program is missing and cannot be fetched."""


class FileError(CitanceError):
    """A file cannot be read or written."""

    def __init__(self, path: str | PathLike[str], cause: str, remedy: str) -> None:
        super().__init__(fspath(path), cause, remedy)
        self.path, self.cause, self.remedy = fspath(path), cause, remedy

    def __str__(self) -> str:
        return f"{self.path}: {self.cause}. {self.remedy}."


def did_you_mean(name: str, choices: Iterable[str]) -> str:
    """A sentence, with a leading space, that offers the choices nearest to `name`; empty if none is near."""
    by_folded = {choice.casefold(): choice for choice in choices}
    near = get_close_matches(name.casefold(), by_folded, n=3, cutoff=0.6)
    return f" Did you mean {' or '.join(repr(by_folded[match]) for match in near)}?" if near else ""


def unknown(kind: str, name: str, choices: Iterable[str]) -> NotFoundError:
    """The error for a name that is not one of a short list."""
    valid = list(choices)
    return NotFoundError(
        f"Unknown {kind} {name!r}.{did_you_mean(name, valid)} Choose from: {', '.join(valid) or '(none)'}."
    )
