"""Analysed papers as flat arrays, from which postings are made without reading any text again."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields, replace
from hashlib import blake2b
from itertools import count
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]


def hashed(terms: Iterable[str]) -> Array:
    """A term is known by 64 bits. Among a million terms, the odds of any two sharing them are 1 in 30 million."""
    return np.frombuffer(b"".join(blake2b(term.encode(), digest_size=8).digest() for term in terms), "<u8")


@dataclass(frozen=True)
class Block:
    """Some papers, in order. `words` and `title_words` are positions in `vocabulary`, one text after another."""

    vocabulary: Array
    keys: Array
    sizes: Array  # each paper's number of sentences
    title_lengths: Array
    title_words: Array
    numbers: Array  # each sentence's n
    lengths: Array
    words: Array

    def only(self, papers: Array) -> "Block":
        """The papers that a mask keeps."""
        sentences = papers.repeat(self.sizes)
        return Block(
            self.vocabulary,
            self.keys[papers],
            self.sizes[papers],
            self.title_lengths[papers],
            self.title_words[papers.repeat(self.title_lengths)],
            self.numbers[sentences],
            self.lengths[sentences],
            self.words[sentences.repeat(self.lengths)],
        )


def joined(blocks: Sequence[Block]) -> Block:
    """One block, whose vocabulary is sorted."""
    vocabulary = np.unique(np.concatenate([block.vocabulary for block in blocks]))
    renumbered = []
    for block in blocks:
        new = vocabulary.searchsorted(block.vocabulary).astype(np.int32)
        renumbered.append(replace(block, words=new[block.words], title_words=new[block.title_words]))
    columns = (np.concatenate([getattr(b, field.name) for b in renumbered]) for field in fields(Block)[1:])
    return Block(vocabulary, *columns)


class BlockBuilder:
    def __init__(self) -> None:
        self._vocabulary: defaultdict[str, int] = defaultdict(count().__next__)
        self._keys, self._numbers = array("q"), array("q")
        self._sizes, self._title_lengths, self._title_words = array("i"), array("i"), array("i")
        self._lengths, self._words = array("i"), array("i")

    def __len__(self) -> int:
        return len(self._numbers)

    def add(self, key: int, title: Sequence[str], sentences: Sequence[tuple[int, Sequence[str]]]) -> None:
        position = self._vocabulary.__getitem__
        self._keys.append(key)
        self._sizes.append(len(sentences))
        self._title_lengths.append(len(title))
        self._title_words.extend(map(position, title))
        for n, terms in sentences:
            self._numbers.append(n)
            self._lengths.append(len(terms))
            self._words.extend(map(position, terms))

    def block(self) -> Block:
        of_papers = self._keys, self._sizes, self._title_lengths, self._title_words
        of_sentences = self._numbers, self._lengths, self._words
        return Block(hashed(self._vocabulary), *map(np.asarray, (*of_papers, *of_sentences)))
