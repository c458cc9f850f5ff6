"""Copying a whole library to another, and reading it back to be sure."""

from collections.abc import Iterable, Iterator

from citance.core.chunks import chunks
from citance.core.errors import UsageError
from citance.core.progress import task
from citance.core.records import Paper
from citance.core.results import Copied
from citance.indexing.protocol import Entry, Index
from citance.workflows.batch import Failures

_SENTENCES_AT_ONCE, _PAPERS_AT_ONCE, _CUES_AT_ONCE = 10_000, 500, 10_000


def copy_library(source: Index, target: Index, failures: Failures) -> list[Copied]:
    """What the target has already is not written again, and another paper under the same id is never replaced."""
    if source.location == target.location:
        raise UsageError(f"{source.location} is the library itself. Name another place to copy it to.")
    with target.writing():
        return [*_copy_papers(source, target, failures), _copy_cues(source, target, failures)]


def _copy_papers(source: Index, target: Index, failures: Failures) -> list[Copied]:
    counts = {item: [0, 0, 0] for item in ("papers", "sentences", "references", "citations")}
    papers = list(source.papers())
    with task("Copying papers", len(papers)) as advance:
        for ids in _groups(papers):
            entries, before = source.entries(ids), _by_id(target.entries(ids))
            wanted = [
                entry._replace(replaces=old is not None)
                for entry in entries
                if (old := before.get(entry.paper)) is None or (old != entry and _is_version_of(entry, old))
            ]
            written = {entry.paper for entry in wanted} - target.put(wanted)
            after = _by_id(target.entries(ids)) if wanted else before
            for entry in entries:
                if not (verified := after.get(entry.paper) == entry):
                    failures.append(_difference(entry, after.get(entry.paper), target))
                document = entry.document
                sizes = 1, len(document.segments), len(document.references), len(document.citations)
                for count, size in zip(counts.values(), sizes, strict=True):
                    count[0] += size
                    count[1] += size * (entry.paper in written)
                    count[2] += size * verified
            advance(len(ids))
    return [Copied(item, *count) for item, count in counts.items()]


def _groups(papers: Iterable[Paper]) -> Iterator[list[str]]:
    group: list[str] = []
    sentences = 0
    for paper in papers:
        group.append(paper.id)
        if (sentences := sentences + paper.sentence_count) >= _SENTENCES_AT_ONCE or len(
            group
        ) >= _PAPERS_AT_ONCE:
            yield group
            group, sentences = [], 0
    if group:
        yield group


def _by_id(entries: Iterable[Entry]) -> dict[str, Entry]:
    return {entry.paper: entry for entry in entries}


def _is_version_of(entry: Entry, other: Entry) -> bool:
    ours, theirs = entry.origin, other.origin
    return ours.digest == theirs.digest or (ours.path, ours.record) == (theirs.path, theirs.record)


def _difference(entry: Entry, found: Entry | None, target: Index) -> str:
    if found and not _is_version_of(entry, found):
        return f"{entry.paper}: {target.location} has another paper with this id. Remove it there, and copy again."
    return f"{entry.paper}: it did not read back from {target.location} as it was written. Run `copy` again."


def _copy_cues(source: Index, target: Index, failures: Failures) -> Copied:
    total = written = verified = 0
    with task("Copying cue texts") as advance:
        for chunk in chunks(source.added_cues(), _CUES_AT_ONCE):
            if lacking := _lacking(target, chunk):
                for titles in (False, True):
                    target.add_cues([text for text, is_title in lacking if is_title == titles], titles)
            total, written = total + len(chunk), written + len(lacking)
            verified += len(chunk) - len(_lacking(target, lacking))
            advance(len(chunk))
    if verified < total:
        failures.append(
            f"{total - verified:,} cue texts did not read back from {target.location}. Run `copy` again."
        )
    return Copied("cue texts", total, written, verified)


def _lacking(target: Index, cues: list[tuple[str, bool]]) -> list[tuple[str, bool]]:
    there = target.added_cues_among(text for text, _ in cues)
    return [(text, is_title) for text, is_title in cues if text not in there or is_title > there[text]]
