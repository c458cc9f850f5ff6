"""Bringing the derived files up to the store's revision.

The stamp is written last and the work is idempotent, so a crash at any moment costs only repeated work.
"""

import shutil
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

import numpy as np

from citance.core.progress import track
from citance.indexing.embedded.blocks import Array, Block, BlockBuilder, joined
from citance.indexing.embedded.phrases import PhraseWriter, create_phrase_index, writing_phrases
from citance.indexing.embedded.segments import SUFFIX, read_segment, write_segment
from citance.indexing.embedded.stamp import Stamp
from citance.indexing.embedded.store import Store
from citance.text.analyser import terms, tokens, tokens_and_terms

SEGMENT_SENTENCES = (
    250_000  # bounds the memory that indexing takes, and keeps a query's scores in the CPU's cache
)


def start_afresh(folder: Path, maker: list[object]) -> Stamp:
    if folder.exists():
        shutil.rmtree(folder)
    create_phrase_index(folder / "phrases")
    return Stamp(maker)


def catch_up(folder: Path, store: Store, stamp: Stamp) -> Stamp:
    revision = store.revision()
    live = np.array(store.keys(), np.int64)
    names = [name for old in stamp.segments for name in _pruned(folder, old, live)]
    builder = BlockBuilder()
    with writing_phrases(folder / "phrases") as phrases:
        for paper in track(store.changed_papers(stamp.revision, revision), "Indexing"):
            phrases.remove(paper)
            _index(paper, store, revision, builder, phrases)
            if len(builder) >= SEGMENT_SENTENCES:
                _append(folder, names, builder.block())
                builder = BlockBuilder()
    if builder:
        _append(folder, names, builder.block())
    stamp = replace(stamp, revision=revision, segments=names)
    stamp.write(folder)
    for path in folder.glob(f"*{SUFFIX}"):
        if path.name not in names:
            with suppress(OSError):  # Windows keeps a file that a reader has mapped
                path.unlink()
    return stamp


def _pruned(folder: Path, name: str, live: Array) -> list[str]:
    """A segment without its removed papers, so that they count for nothing in any score."""
    block = read_segment(folder / name).block
    if (kept := np.isin(block.keys, live)).all():
        return [name]
    return [write_segment(folder, block.only(kept)).name] if kept.any() else []


def _index(paper: str, store: Store, revision: int, builder: BlockBuilder, phrases: PhraseWriter) -> None:
    key, title, rows = store.texts(paper)
    if not rows or key > revision:  # it is gone, or is newer and left for the next time
        return
    sentences = []
    for position, (n, text, section) in enumerate(rows):
        every, counted = tokens_and_terms(text)
        sentences.append((n, counted))
        phrases.add(paper, key << 32 | position, counted, every, _section_tokens(section or ""))
    builder.add(key, terms(title), sentences)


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
