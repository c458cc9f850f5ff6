"""Adding to the cue corpus, and counting in it."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from citance.core.chunks import chunks
from citance.core.errors import FileError, UsageError
from citance.core.progress import task
from citance.core.records import Pair
from citance.core.results import CueAddition, CueCount
from citance.formats.folders import files_in, printable
from citance.formats.lines import read_lines
from citance.indexing.protocol import Index
from citance.text.cues import normalised
from citance.workflows.batch import Failures

_PER_TRANSACTION = 20_000


def add_cue_files(index: Index, paths: Iterable[Path], titles: bool) -> Iterator[CueAddition]:
    with index.writing():
        for file in (file for path in paths for file in files_in(path)):
            texts = filter(None, map(normalised, read_lines(file)))
            read = added = 0
            error = None
            try:
                with task(f"Adding {file.name}") as advance:
                    for chunk in chunks(texts, _PER_TRANSACTION):
                        added += index.add_cues(chunk, titles)
                        read += len(chunk)
                        advance(len(chunk))
            except FileError as failure:
                error = printable(str(failure))
            yield CueAddition(printable(file), read, added, error)


def count_cues(index: Index, pairs: Sequence[Pair], failures: Failures) -> Iterator[CueCount]:
    valid = []
    for pair in pairs:
        with failures.of(pair.id):
            if not all(phrases := (normalised(pair.u), normalised(pair.v))):
                raise UsageError("Each of the two phrases needs at least one word.")
            valid.append((pair, phrases))
    counts = index.count_cues([phrases for _, phrases in valid])
    for (pair, _), found in zip(valid, counts, strict=True):
        yield CueCount(pair.id, pair.u, pair.v, found.near, found.consistent, found.contrastive, found.score)
