"""A segment: a block of papers with its postings, in one file that never changes and is read through mmap."""

import json
import mmap
import os
import uuid
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from citance.indexing.embedded.blocks import Array, Block
from citance.indexing.embedded.postings import Postings, of_papers, of_sentences

SUFFIX = ".postings"
_HEADER_BYTES = 4096


@dataclass(frozen=True)
class Segment:
    name: str
    block: Block
    sentences: Postings
    papers: Postings

    def __len__(self) -> int:
        return len(self.block.numbers)

    @cached_property
    def bounds(self) -> Array:
        """Paper i has the sentences from `bounds[i]` up to `bounds[i + 1]`."""
        return np.concatenate([[0], self.block.sizes.cumsum()])

    def find(self, hashes: Array) -> Array:
        """For each term in turn, where its postings' two bounds are in `starts`; they are equal if it is not here."""
        places = np.empty(2 * len(hashes), np.intp)
        places[::2] = self.block.vocabulary.searchsorted(hashes)
        places[1::2] = self.block.vocabulary.searchsorted(hashes, "right")
        return places


def write_segment(folder: Path, block: Block) -> Segment:
    """The block's vocabulary must be sorted."""
    path = folder / f"{uuid.uuid4().hex}{SUFFIX}"
    header: list[dict[str, tuple[str, int, int]]] = []
    with path.open("wb") as file:
        file.seek(_HEADER_BYTES)
        for part in (block, of_sentences(block), of_papers(block)):
            header.append({})
            for name, values in vars(part).items():
                header[-1][name] = values.dtype.str, len(values), file.tell()
                file.write(values.data)
                file.write(bytes(8 - file.tell() % 8))
        file.seek(0)
        file.write(json.dumps(header).encode().ljust(_HEADER_BYTES))
        file.flush()
        os.fsync(file.fileno())
    return read_segment(path)


def read_segment(path: Path) -> Segment:
    with path.open("rb") as file:
        content = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    block, sentences, papers = (
        {name: np.frombuffer(content, *place) for name, place in part.items()}
        for part in json.loads(content[:_HEADER_BYTES])
    )
    return Segment(path.name, Block(**block), Postings(**sentences), Postings(**papers))
