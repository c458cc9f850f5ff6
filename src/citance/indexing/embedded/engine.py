"""The embedded engine behind the Index protocol."""

import logging
import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from citance.core.errors import LibraryError, NotFoundError, did_you_mean
from citance.core.scoring import Statistics
from citance.indexing.embedded.derived import DerivedIndex, IndexStatistics
from citance.indexing.embedded.ranking import Restriction
from citance.indexing.embedded.store import Store
from citance.indexing.protocol import IndexQuery, Match, best_matches

logger = logging.getLogger(__name__)

STORE_NAME = "citance.sqlite"
_INDEX_NAME = "citance-index"
_WRITER_LOCK = "citance-writer.lock"
_ATTEMPTS = 3


class EmbeddedIndex(Store):
    """A store that can also be searched."""

    def __init__(self, folder: Path, create: bool = False) -> None:
        try:
            if create:
                folder.mkdir(parents=True, exist_ok=True)
            elif not (folder / STORE_NAME).is_file():
                near = did_you_mean(
                    folder.name, (p.parent.name for p in folder.parent.glob(f"*/{STORE_NAME}"))
                )
                raise NotFoundError(f"There is no library at {folder}.{near} `citance add` creates one.")
            super().__init__(folder / STORE_NAME)
            self._file = self.path.stat()
        except OSError as error:
            raise _unusable(folder, error) from error
        self._folder = folder
        self._derived = DerivedIndex(folder / _INDEX_NAME, self)

    @property
    def location(self) -> str:
        return str(self._folder.resolve())

    def exists(self) -> bool:
        try:
            return os.path.samestat(self._file, self.path.stat())
        except OSError:
            return False

    def destroy(self) -> None:
        with self._as_only_writer():
            self.close()
            try:
                shutil.rmtree(self._folder / _INDEX_NAME, ignore_errors=True)
                for name in (STORE_NAME, f"{STORE_NAME}-wal", f"{STORE_NAME}-shm", f"{_INDEX_NAME}.lock"):
                    (self._folder / name).unlink(missing_ok=True)
            except OSError as error:
                raise _unusable(self._folder, error) from error
        with suppress(OSError):  # the folder stays if anything else is in it
            (self._folder / _WRITER_LOCK).unlink(missing_ok=True)
            self._folder.rmdir()

    @contextmanager
    def writing(self) -> Iterator[None]:
        with self._as_only_writer():
            yield
            self.compact_cues()
            self._derived.ranker()

    @contextmanager
    def _as_only_writer(self) -> Iterator[None]:
        from filelock import FileLock, Timeout

        lock = FileLock(self._folder / _WRITER_LOCK, thread_local=False)
        try:
            lock.acquire(blocking=False)
        except Timeout:
            logger.warning("Waiting for another process that is writing to %s.", self._folder)
            lock.acquire()
        except OSError as error:
            raise _unusable(self._folder, error) from error
        try:
            yield
        finally:
            lock.release()

    def statistics(self) -> Statistics:
        return IndexStatistics(self._derived)

    def search(
        self, queries: Sequence[IndexQuery], k: int, weight: float, by_paper: bool = False
    ) -> list[list[Match]]:
        for _ in range(_ATTEMPTS):
            ranker = self._derived.ranker()
            scored = [
                ranker.rank(query.terms, self._restriction(query), k, weight, by_paper) for query in queries
            ]
            found = self.matches(scored)
            if sum(map(len, found)) == sum(map(len, scored)):  # else a writer has just taken a paper away
                break
        return [best_matches(matches, k) for matches in found]

    def _restriction(self, query: IndexQuery) -> Restriction:
        return Restriction(
            None if query.papers is None else self.keys(query.papers),
            self._derived.phrases().addresses(query) if query.constrains_sentences else None,
        )


def _unusable(folder: Path, error: OSError) -> LibraryError:
    return LibraryError(
        f"Cannot keep a library in {folder}: {error.strerror}. Name a folder that you may write to, on a disk with space."
    )
