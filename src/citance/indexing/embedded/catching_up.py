"""Bringing the derived files up to the store's revision.

The stamp is written last and the work is idempotent, so a crash at any moment costs only repeated work.
"""

import shutil
import uuid
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import replace
from functools import lru_cache
from itertools import chain
from pathlib import Path
from typing import TypeAlias

import numpy as np

from citance.core.progress import track
from citance.indexing.embedded.blocks import Array, Block, BlockBuilder, joined
from citance.indexing.embedded.phrases import PhraseWriter, remove_papers
from citance.indexing.embedded.segments import SUFFIX, read_segment, write_segment
from citance.indexing.embedded.stamp import Stamp
from citance.indexing.embedded.store import Store
from citance.resources.machine import release_memory
from citance.text.analyser import terms, tokens, tokens_and_terms

_Texts: TypeAlias = tuple[str, int, str, list[tuple[int, str, str | None]]]  # id, key, title and sentences

# This bounds the memory that indexing takes, and keeps a query's scores in the CPU's cache.
SEGMENT_SENTENCES = 200_000


def start_afresh(folder: Path, maker: list[object]) -> Stamp:
    if folder.exists():
        shutil.rmtree(folder)
    (folder / "phrases").mkdir(parents=True)
    return Stamp(maker)


def catch_up(folder: Path, store: Store, stamp: Stamp) -> Stamp:
    revision = store.revision()
    live, changed = np.array(store.keys(), np.int64), store.changed_papers(stamp.revision, revision)
    names = [name for old in stamp.segments for name in _pruned(folder, old, live)]
    sizes = {shard: remove_papers(folder / "phrases" / shard, changed) for shard in stamp.shards}
    papers = (found for paper in track(changed, "Indexing") if (found := _stored(paper, store, revision)))
    for first in papers:
        shard = next((name for name, size in sizes.items() if size < SEGMENT_SENTENCES), uuid.uuid4().hex)
        block = _index(
            chain([first], papers), folder / "phrases" / shard, SEGMENT_SENTENCES - sizes.get(shard, 0)
        )
        sizes[shard] = sizes.get(shard, 0) + len(block.numbers)
        release_memory()
        _append(folder, names, block)
        del block
        release_memory()
    stamp = replace(
        stamp, revision=revision, segments=names, shards=[name for name, size in sizes.items() if size]
    )
    stamp.write(folder)
    _sweep(folder, stamp)
    return stamp


def _sweep(folder: Path, stamp: Stamp) -> None:
    with suppress(OSError):  # Windows keeps a file that a reader has mapped
        for path in folder.glob(f"*{SUFFIX}"):
            if path.name not in stamp.segments:
                path.unlink()
        for path in (folder / "phrases").iterdir():
            if path.name not in stamp.shards:
                shutil.rmtree(path)


def _pruned(folder: Path, name: str, live: Array) -> list[str]:
    """A segment without its removed papers, so that they count for nothing in any score."""
    block = read_segment(folder / name).block
    if (kept := np.isin(block.keys, live)).all():
        return [name]
    return [write_segment(folder, block.only(kept)).name] if kept.any() else []


def _stored(paper: str, store: Store, revision: int) -> _Texts | None:
    """None if it is gone, or is newer and left for the next time."""
    key, title, rows = store.texts(paper)
    return (paper, key, title, rows) if rows and key <= revision else None


def _index(papers: Iterator[_Texts], shard: Path, room: int) -> Block:
    """Takes papers until the shard is full."""
    builder = BlockBuilder()
    with closing(PhraseWriter(shard)) as phrases:
        for paper, key, title, rows in papers:
            sentences = []
            for position, (n, text, section) in enumerate(rows):
                every, counted = tokens_and_terms(text)
                sentences.append((n, counted))
                phrases.add(paper, key << 32 | position, counted, every, _section_tokens(section or ""))
            builder.add(key, terms(title), sentences)
            if len(builder) >= room:
                break
        phrases.commit()
    return builder.block()


@lru_cache(maxsize=64)
def _section_tokens(section: str) -> str:
    return " ".join(tokens(section))


def _append(folder: Path, names: list[str], block: Block) -> None:
    """A new block takes in the last segments while they are not much larger, so segments stay few."""
    blocks, size = [block], len(block.numbers)
    while names and len(last := read_segment(folder / names[-1])) <= min(4 * size, SEGMENT_SENTENCES - size):
        blocks.insert(0, last.block)
        size += len(last)
        names.pop()
    names.append(write_segment(folder, joined(blocks)).name)
