"""From a library's address to its engine."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

from citance.core.errors import UsageError
from citance.indexing.embedded.engine import EmbeddedIndex
from citance.indexing.protocol import Index

if TYPE_CHECKING:
    from citance.indexing.cluster.engine import ClusterIndex


def library_location(given: str | os.PathLike[str] | None = None) -> str:
    """The address given, else `CITANCE_LIBRARY`, else a folder in the user's data directory."""
    if named := given or os.environ.get("CITANCE_LIBRARY"):
        return os.fspath(named)
    import platformdirs

    return str(platformdirs.user_data_path("citance") / "library")


def open_index(location: str, create: bool = False) -> Index:
    # A Path turns the // of a URL into one slash.
    if "://" in location or location.lower().startswith(("http:", "https:")):
        from citance.indexing.cluster.engine import ClusterIndex

        return ClusterIndex(location, create)
    return EmbeddedIndex(Path(location).expanduser(), create)


def as_cluster(index: Index, purpose: str) -> "ClusterIndex":
    from citance.indexing.cluster.engine import ClusterIndex

    if not isinstance(index, ClusterIndex):
        raise UsageError(
            f"{purpose} needs a library on a cluster, and {index.location} is a folder. Give --library a URL; "
            "`citance copy URL` puts this library there."
        )
    return index
