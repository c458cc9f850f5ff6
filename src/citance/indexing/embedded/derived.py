"""The search index, which is derived from the store and keeps itself in step with it."""

import logging
import threading
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from citance.core.arrays import Floats, floats
from citance.core.errors import LibraryError
from citance.indexing.embedded.ranking import Ranker
from citance.indexing.embedded.segments import read_segment
from citance.indexing.embedded.stamp import Stamp
from citance.indexing.embedded.store import Store
from citance.text.analyser import ANALYSER_VERSION

if TYPE_CHECKING:
    from citance.indexing.embedded.phrases import Phrases

logger = logging.getLogger(__name__)

_LAYOUT_VERSION = 3


class DerivedIndex:
    def __init__(self, folder: Path, store: Store) -> None:
        self._folder, self._store = folder, store
        self._revision, self._ranker = -1, Ranker([])
        self._shards: list[Path] = []
        self._phrases: Phrases | None = None
        self._thread_lock = threading.RLock()

    def ranker(self) -> Ranker:
        """One that reflects the store as it is now."""
        with self._thread_lock:
            if self._revision != (revision := self._store.revision()):
                with suppress(OSError, ValueError):
                    if (stamp := self._stamp()).revision == revision:
                        self._load(stamp)
                if self._revision != revision:
                    self._update()
            return self._ranker

    def phrases(self) -> "Phrases":
        from citance.indexing.embedded.phrases import Phrases

        with self._thread_lock:
            if self._phrases is None:
                try:
                    self._phrases = Phrases(self._shards)
                except (OSError, ValueError):
                    self._update(check_phrases=True)
                    self._phrases = Phrases(self._shards)
            return self._phrases

    def _maker(self) -> list[object]:
        return [self._store.identity(), _LAYOUT_VERSION, ANALYSER_VERSION]

    def _stamp(self) -> Stamp:
        stamp = Stamp.read(self._folder)
        if stamp.maker != self._maker() or stamp.revision > self._store.revision():
            raise ValueError("the index was made from another store, or by another version")
        return stamp

    def _load(self, stamp: Stamp) -> None:
        self._ranker = Ranker([read_segment(self._folder / name) for name in stamp.segments])
        self._shards = [self._folder / "phrases" / name for name in stamp.shards]
        self._revision, self._phrases = stamp.revision, None

    def _update(self, check_phrases: bool = False) -> None:
        from filelock import FileLock

        from citance.indexing.embedded.catching_up import catch_up, start_afresh

        try:
            with FileLock(self._folder.with_suffix(".lock")):
                try:
                    stamp = self._stamp()
                    if check_phrases or stamp.revision < self._store.revision():
                        stamp = catch_up(self._folder, self._store, stamp)
                    self._load(stamp)
                except (FileNotFoundError, ValueError):
                    if (self._folder / "stamp.json").exists():
                        logger.info("Rebuilding the search index from the stored papers.")
                    self._load(catch_up(self._folder, self._store, start_afresh(self._folder, self._maker())))
        except (OSError, ValueError) as error:
            raise LibraryError(
                f"Cannot update the search index in {self._folder}: {error}. The papers are safe; "
                "check that the disk has space and that you may write there."
            ) from error


class IndexStatistics:
    def __init__(self, derived: DerivedIndex) -> None:
        self._derived, self._ranker = derived, derived.ranker()

    @property
    def sentence_count(self) -> int:
        return self._ranker.sentences.size

    @property
    def term_count(self) -> int:
        return self._ranker.sentences.term_count

    def document_frequency(self, terms: Sequence[str]) -> Floats:
        frequencies = floats(self._ranker.document_frequency(terms))
        for position, term in enumerate(terms):
            if " " in term:
                frequencies[position] = self._derived.phrases().document_frequency(term)
        return frequencies

    def collection_frequency(self, terms: Sequence[str]) -> Floats:
        """A cluster cannot give this across shards. A term seldom repeats in a sentence, so sentences stand in."""
        return self.document_frequency(terms)
