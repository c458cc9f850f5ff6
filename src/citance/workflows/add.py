"""Adding files and folders to a library."""

import logging
import time
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from citance.core.errors import FileError, LibraryError
from citance.core.progress import task
from citance.core.records import Origin, Paper, as_id
from citance.core.results import Addition
from citance.formats.files import NotAPaperError
from citance.formats.folders import absolute, files_in, printable
from citance.formats.readers import Readers
from citance.indexing.protocol import Entry, Index
from citance.text.cleaning import clean
from citance.workflows.intake import Arrival, Failure, Intake, Source

logger = logging.getLogger(__name__)

# A batch ends at the first of these, which bound its memory and what an interruption wastes.
_BATCH_SENTENCES, _BATCH_PAPERS, _BATCH_SECONDS = 10_000, 1000, 1.0
_ATTEMPTS = 10


def add_paths(index: Index, paths: Iterable[Path]) -> Iterator[Addition]:
    """A row for each paper and each failure. A paper is stored before its row is yielded."""
    named = list(paths)
    files = {absolute(file): file for path in named for file in files_in(path)}
    with (
        index.writing(),
        Readers() as readers,
        task("Adding", len(files) if len(files) > 1 else None) as advance,
    ):
        intake = Intake(index, readers, files)
        for batch in _batches(_without_repeats(_without_clutter(intake.arrivals(), set(named)))):
            yield from _store(index, intake, batch, files)
            advance(len(batch))


def _without_clutter(arrivals: Iterable[Arrival], named: Container[Path]) -> Iterator[Arrival]:
    for arrival in arrivals:
        if (
            isinstance(arrival, Failure)
            and isinstance(arrival.error, NotAPaperError)
            and arrival.file not in named
        ):
            logger.warning("Skipped %s: %s.", arrival.error.path, arrival.error.cause)
        else:
            yield arrival


def _without_repeats(arrivals: Iterable[Arrival]) -> Iterator[Arrival]:
    seen: set[tuple[str, str]] = set()
    for arrival in arrivals:
        if isinstance(arrival, Source) and (record := arrival.origin.record):
            if (arrival.origin.path, record) in seen:
                cause = f"a second record has the id {record!r}, and was left out"
                yield Failure(arrival.file, FileError(arrival.file, cause, "Give each record its own id"))
                continue
            seen.add((arrival.origin.path, record))
        yield arrival


def _batches(arrivals: Iterable[Arrival]) -> Iterator[list[Arrival]]:
    batch: list[Arrival] = []
    sentences, started = 0, time.monotonic()
    for arrival in arrivals:
        batch.append(arrival)
        sentences += len(arrival.document.segments) if isinstance(arrival, Source) and arrival.document else 0
        if (
            sentences >= _BATCH_SENTENCES
            or len(batch) >= _BATCH_PAPERS
            or time.monotonic() - started > _BATCH_SECONDS
        ):
            yield batch
            batch, sentences, started = [], 0, time.monotonic()
    if batch:
        yield batch


def _store(index: Index, intake: Intake, batch: Sequence[Arrival], paths: Container[str]) -> list[Addition]:
    """Where another writer gets in between, what was not stored is planned again."""
    stored: dict[int, Addition] = {}
    for _ in range(_ATTEMPTS):
        left = {position: arrival for position, arrival in enumerate(batch) if position not in stored}
        plan = _Plan(index, intake, [a for a in left.values() if isinstance(a, Source)], paths)
        rows = {position: plan.row(arrival) for position, arrival in left.items()}
        refused = index.put(list(plan.entries.values())) if plan.entries else set()
        if plan.moves:
            index.move(plan.moves)
        stored |= {position: row for position, row in rows.items() if row.paper not in refused}
        if len(stored) == len(batch):
            return [stored[position] for position in range(len(batch))]
    raise LibraryError(
        f"Another writer keeps changing these papers in {index.location}. Run `add` again when it is done."
    )


class _Plan:
    """What to do with each source of a batch, given the library as the earlier ones will leave it."""

    def __init__(
        self, index: Index, intake: Intake, sources: Sequence[Source], paths: Container[str]
    ) -> None:
        self._intake, self._paths = intake, paths
        self.entries: dict[str, Entry] = {}
        self.moves: dict[str, str] = {}
        self._places: dict[tuple[str, str], Paper] = {}
        self._twins: defaultdict[str, dict[str, Paper]] = defaultdict(dict)
        for paper in index.papers_like([source.origin for source in sources]):
            self._note(paper)
        self._taken = set(index.get_papers(name for s in sources if s.document for name in _ids_for(s)))

    def row(self, arrival: Arrival) -> Addition:
        if isinstance(arrival, Failure):
            return Addition(printable(arrival.file), None, "failed", error=printable(str(arrival.error)))
        file, origin, document = printable(arrival.file), arrival.origin, arrival.document
        here = self._places.get((origin.path, origin.record))
        if same := self._same(origin, here):
            if all(getattr(same, name) == value for name, value in arrival.metadata.items()):
                return Addition(file, same.id, "unchanged", same.sentence_count)
            here = same
        if document is None:
            return self.row(self._intake.read(arrival))
        name = here.id if here else next(name for name in _ids_for(arrival) if name not in self._taken)
        # A paper that this batch adds, and then describes, still needs its id to be free.
        replaces = self.entries[name].replaces if name in self.entries else here is not None
        self.entries[name] = Entry(name, origin, document, replaces)
        self._taken.add(name)
        self._note(document.paper(name, origin), instead_of=here)
        return Addition(file, name, "updated" if here else "added", len(document.segments))

    def _same(self, origin: Origin, here: Paper | None) -> Paper | None:
        """The stored paper that this is, with its path brought up to date."""
        if here and here.origin.digest == origin.digest:
            return here
        for twin in self._twins[origin.digest].values():
            # A copy saved over another paper's file changes that paper; a file moved there does not.
            if here is None or not Path(twin.path).exists():
                if twin.path not in self._paths:  # else two copies are being added, and the first keeps it
                    self.moves[twin.id] = origin.path
                    self._note(
                        twin := replace(twin, origin=origin), instead_of=self._twins[origin.digest][twin.id]
                    )
                return twin
        return None

    def _note(self, paper: Paper, instead_of: Paper | None = None) -> None:
        if instead_of:
            self._places.pop((instead_of.path, instead_of.origin.record), None)
            self._twins[instead_of.origin.digest].pop(instead_of.id, None)
        self._places[paper.path, paper.origin.record] = self._twins[paper.origin.digest][paper.id] = paper


def _ids_for(source: Source) -> list[str]:
    wanted = as_id(clean(source.origin.record or printable(source.file.stem))) or "paper"
    return [wanted, *(f"{wanted}-{source.origin.digest[:length]}" for length in (6, 12, 64))]
