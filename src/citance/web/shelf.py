"""The library that a server serves. It need not exist until the first paper is added."""

import threading
from pathlib import Path

import platformdirs

from citance.core.errors import NotFoundError
from citance.library import Library


class Shelf:
    def __init__(self, location: str, uploads: Path | None = None) -> None:
        self._location, self._uploads = location, uploads
        self._library: Library | None = None
        self._lock = threading.Lock()

    def library(self, create: bool = False) -> Library:
        with self._lock:
            if self._library is not None and not self._library.exists():
                self._library = None
            if self._library is None:
                try:
                    self._library = Library.open(self._location, create=create)
                except NotFoundError:
                    raise NotFoundError("The library is empty. Add papers first.") from None
            return self._library

    def library_if_any(self) -> Library | None:
        try:
            return self.library()
        except NotFoundError:
            return None

    def uploads(self) -> Path:
        """Where added files are kept, so that their pages can be shown."""
        if self._uploads:
            return self._uploads
        if "://" in self._location:
            return (
                platformdirs.user_data_path("citance")
                / "uploads"
                / self._location.rstrip("/").rpartition("/")[2]
            )
        return Path(self._location).expanduser() / "citance-uploads"

    def close(self) -> None:
        if self._library is not None:
            self._library.close()
