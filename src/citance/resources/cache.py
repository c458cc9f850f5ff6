"""The folder for everything that can be fetched or computed again."""

import os
import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path

import platformdirs

from citance.core.errors import ResourceError


def cache_folder() -> Path:
    return Path(os.environ.get("CITANCE_CACHE") or platformdirs.user_cache_dir("citance")).expanduser()


def unwritable(error: Exception) -> ResourceError:
    return ResourceError(
        f"Cannot write to the cache in {cache_folder()}: {error}. "
        "Free some space, or set CITANCE_CACHE to a folder that you can write to."
    )


def cached_folder(name: str, fill: Callable[[Path], object]) -> Path:
    """The cache's folder `name`, made by `fill` on first use. It appears whole or not at all."""
    folder = cache_folder() / name
    if folder.is_dir():
        return folder
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent, prefix=".partial-") as scratch:
            draft = Path(scratch) / "draft"
            draft.mkdir()
            fill(draft)
            try:
                draft.rename(folder)
            except OSError:
                if not folder.is_dir():  # else another process got there first
                    raise
    except (OSError, shutil.Error) as error:
        raise unwritable(error) from error
    return folder
