"""From a library's address to its engine."""

import os
from pathlib import Path

import platformdirs

from citance.core.errors import UsageError
from citance.indexing.embedded.engine import EmbeddedIndex
from citance.indexing.protocol import Index


def library_location(given: str | os.PathLike[str] | None = None) -> str:
    """The address given, else `CITANCE_LIBRARY`, else a folder in the user's data directory."""
    default = platformdirs.user_data_path("citance") / "library"
    return os.fspath(given or os.environ.get("CITANCE_LIBRARY") or default)


def open_index(location: str, create: bool = False) -> Index:
    if "://" in location:
        raise UsageError("This version keeps libraries in folders, not on servers. Give --library a folder.")
    return EmbeddedIndex(Path(location).expanduser(), create)
