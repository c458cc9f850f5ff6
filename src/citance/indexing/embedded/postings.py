"""For each term, the texts that have it; and their BM25 scores, added up."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property
from typing import cast

import numpy as np

from citance.indexing.embedded.blocks import Array, Block
from citance.indexing.protocol import K1, B

WARM_QUERIES = 50  # after this many, importing SciPy and unpacking every gain will pay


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


class Weighted:
    """Postings with what each adds to a score: tf · (k1 + 1) / (tf + k1 · (1 − b + b · length / mean length))."""

    def __init__(self, postings: Postings, mean_length: float) -> None:
        self._postings, self._queries = postings, 0
        saturation = K1 * (1 - B + B * postings.kind_lengths / mean_length)
        self._by_kind = np.asarray(
            postings.kind_counts * (K1 + 1) / (postings.kind_counts + saturation), np.float32
        )

    def scores(self, bounds: Array, weights: Array) -> Array:
        """Every text's score. `bounds` has the start and end of each term's postings, from the last term back."""
        self._queries += 1
        scores = np.zeros(self._postings.totals.item(0), np.float32)
        if not len(weights):
            return scores
        if self._queries > WARM_QUERIES and (multiply := _sparse_product()):
            # As a sparse matrix's column bounds, an end and the next start make a column with nothing in it.
            texts, columns = self._postings.texts.view(np.int32), len(bounds) - 1
            multiply(
                len(scores), columns, bounds.astype(np.int32), texts, self._gains, weights.repeat(2), scores
            )
        else:
            for (start, end), weight in zip(bounds.reshape(-1, 2).tolist(), weights, strict=True):
                gains = self._by_kind.take(self._postings.kinds[start:end])
                np.add.at(scores, self._postings.texts[start:end], weight * gains)
        return scores

    @cached_property
    def _gains(self) -> Array:
        return np.asarray(self._by_kind[self._postings.kinds])


@cache
def _sparse_product() -> Callable[..., None] | None:
    """SciPy's loop itself. Its public face would copy the postings first, which takes longer than the sum."""
    try:
        from scipy.sparse._sparsetools import csc_matvec
    except ImportError:
        return None
    return cast(Callable[..., None], csc_matvec)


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
    # This is where indexing takes most memory, so the long arrays are changed in place and let go early.
    pairs = words.astype(np.int64)
    pairs <<= 32
    pairs |= owners
    pairs.sort()
    is_new = np.ones(len(pairs) + 1, bool)
    is_new[1:-1] = pairs[1:] != pairs[:-1]
    pairs = pairs[is_new[:-1]]
    texts, starts = pairs.astype(np.uint32), pairs.searchsorted(np.arange(term_count + 1) << 32)
    del pairs
    counts = np.diff(is_new.nonzero()[0])
    counts <<= 32
    counts |= _as_lucene_keeps(lengths).astype(np.int32)[texts]
    distinct = np.unique(counts)
    kinds = distinct.searchsorted(counts).astype(np.min_scalar_type(len(distinct)))
    totals = np.array([text_count, np.count_nonzero(lengths), len(words)])
    return Postings(starts, texts, kinds, distinct >> 32, distinct & 0xFFFFFFFF, totals)


def _as_lucene_keeps(lengths: Array) -> Array:
    """Lucene keeps four significant bits of a length over 24. Doing likewise makes the engines' scores agree."""
    excess = np.maximum(lengths - 24, 0)
    dropped = np.maximum(np.frexp(excess)[1] - 4, 0)
    return np.asarray(lengths - excess + (excess >> dropped << dropped))
