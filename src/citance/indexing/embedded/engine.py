"""The embedded engine behind the Index protocol."""

import logging
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from citance.core.errors import LibraryError, NotFoundError, did_you_mean
from citance.core.scoring import Statistics
from citance.indexing.embedded.derived import DerivedIndexes
from citance.indexing.embedded.queries import IndexStatistics, top, translate
from citance.indexing.embedded.store import Store
from citance.indexing.protocol import IndexQuery, Match

logger = logging.getLogger(__name__)

STORE_NAME = "citance.sqlite"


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
        except OSError as error:
            raise _unusable(folder, error) from error
        super().__init__(folder / STORE_NAME)
        self._folder = folder
        self._derived = DerivedIndexes(folder / "citance-index", self)

    @contextmanager
    def writing(self) -> Iterator[None]:
        lock = FileLock(self._folder / "citance-writer.lock")
        try:
            lock.acquire(blocking=False)
        except Timeout:
            logger.warning("Waiting for another process that is writing to %s.", self._folder)
            lock.acquire()
        except OSError as error:
            raise _unusable(self._folder, error) from error
        try:
            yield
            self._derived.current()
        finally:
            lock.release()

    def statistics(self) -> Statistics:
        return IndexStatistics(self._derived.current())

    def match_papers(self, query: IndexQuery, limit: int) -> dict[str, float]:
        snapshot = self._derived.current()
        unfiltered = IndexQuery(query.terms, papers=query.papers)
        hits = top(snapshot.papers, translate(snapshot.schema, unfiltered), limit, "key")
        ids = self.ids_by_key(key for _, (key,) in hits)
        return {ids[key]: score for score, (key,) in hits if key in ids}

    def match_sentences(
        self, query: IndexQuery, limit: int, boosts: Mapping[str, float] | None = None
    ) -> list[Match]:
        snapshot = self._derived.current()
        hits = top(snapshot.sentences, translate(snapshot.schema, query, boosts), limit, "key", "n")
        ids = self.ids_by_key({key for _, (key, _) in hits})
        return [Match(ids[key], n, score) for score, (key, n) in hits if key in ids]


def _unusable(folder: Path, error: OSError) -> LibraryError:
    return LibraryError(
        f"Cannot keep a library in {folder}: {error.strerror}. Name a folder that you may write to."
    )
