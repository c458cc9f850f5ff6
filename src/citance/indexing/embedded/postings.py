"""For each term, the texts that have it; and their BM25 scores, added up with numpy."""

from dataclasses import dataclass

import numpy as np

from citance.indexing.embedded.blocks import Array, Block
from citance.indexing.protocol import K1, B


@dataclass(frozen=True)
class Postings:
    """Term t is in `texts[starts[t]:starts[t + 1]]`.

    What a posting adds to a score depends only on the term's count and the text's length. Few such pairs occur,
    so a posting holds just the `kind` of its pair, and scoring looks it up in a small table.
    """

    starts: Array
    texts: Array
    kinds: Array
    kind_counts: Array
    kind_lengths: Array
    totals: Array  # the number of texts, of those with any term, and of terms

    def gains(self, mean_length: float) -> Array:
        """By kind: tf · (k1 + 1) / (tf + k1 · (1 − b + b · length / mean length))."""
        saturation = K1 * (1 - B + B * self.kind_lengths / mean_length)
        return np.asarray(self.kind_counts * (K1 + 1) / (self.kind_counts + saturation), np.float32)

    def scores(self, starts: Array, ends: Array, weights: Array, gains: Array) -> Array:
        """Every text's score for the terms whose postings lie between `starts` and `ends`."""
        scores = np.zeros(self.totals[0], np.float32)
        if spans := [slice(start, end) for start, end in zip(starts.tolist(), ends.tolist(), strict=True)]:
            added = gains.take(
                np.concatenate([self.kinds[span] for span in spans], dtype=np.intp), mode="wrap"
            )
            added *= weights.repeat(ends - starts)
            np.add.at(scores, np.concatenate([self.texts[span] for span in spans], dtype=np.intp), added)
        return scores


def of_sentences(block: Block) -> Postings:
    sentences = np.arange(len(block.lengths), dtype=np.int32).repeat(block.lengths)
    return _inverted(block.words, sentences, len(block.lengths), len(block.vocabulary))


def of_papers(block: Block) -> Postings:
    papers = np.arange(len(block.keys), dtype=np.int32)
    owners = np.concatenate(
        [papers.repeat(block.title_lengths), papers.repeat(block.sizes).repeat(block.lengths)]
    )
    return _inverted(
        np.concatenate([block.title_words, block.words]), owners, len(papers), len(block.vocabulary)
    )


def _inverted(words: Array, owners: Array, text_count: int, term_count: int) -> Postings:
    lengths = np.bincount(owners, minlength=text_count)
    pairs, counts = np.unique(words.astype(np.int64) << 32 | owners, return_counts=True)
    texts = pairs.astype(np.uint32)
    starts = pairs.searchsorted(np.arange(term_count + 1) << 32)
    counts <<= 32
    counts |= _as_lucene_keeps(lengths)[texts]
    distinct = np.unique(counts)
    kinds = distinct.searchsorted(counts).astype(np.min_scalar_type(len(distinct)))
    totals = np.array([text_count, np.count_nonzero(lengths), len(words)])
    return Postings(starts, texts, kinds, distinct >> 32, distinct & 0xFFFFFFFF, totals)


def _as_lucene_keeps(lengths: Array) -> Array:
    """Lucene keeps four significant bits of a length over 24. Doing likewise makes the engines' scores agree."""
    excess = np.maximum(lengths - 24, 0)
    dropped = np.maximum(np.frexp(excess)[1] - 4, 0)
    return np.asarray(lengths - excess + (excess >> dropped << dropped))
