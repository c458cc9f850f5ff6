"""Sparse bags of features, and cosines between them."""

from collections.abc import Iterable, Sequence
from typing import Any, TypeAlias

import numpy as np

from citance.core.arrays import Floats, floats, ratio

Sparse: TypeAlias = Any  # scipy.sparse.csr_array; SciPy ships no types


def bags(rows: Iterable[Iterable[str]], vocabulary: dict[str, int], grow: bool = False) -> Sparse:
    """A count matrix. A feature outside the vocabulary is added to it if `grow`, else dropped."""
    from scipy.sparse import csr_array

    columns: list[int] = []
    starts = [0]
    for row in rows:
        if grow:
            columns += [vocabulary.setdefault(feature, len(vocabulary)) for feature in row]
        else:
            columns += [vocabulary[feature] for feature in row if feature in vocabulary]
        starts.append(len(columns))
    shape = len(starts) - 1, len(vocabulary)
    matrix = csr_array((np.ones(len(columns)), np.array(columns, dtype=np.int64), starts), shape=shape)
    matrix.sum_duplicates()
    return matrix


def smooth_idf(frequency: Floats, total: int) -> Floats:
    return floats(np.log((1 + total) / (1 + frequency)) + 1)


def unit_weighted(counts: Sparse, weights: Floats | Sequence[float]) -> Sparse:
    """Rows of unit length, after each column is multiplied by its weight."""
    matrix = counts.copy()
    matrix.data *= floats(weights)[matrix.indices]
    rows = np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))
    matrix.data = ratio(matrix.data, np.sqrt(np.bincount(rows, matrix.data**2))[rows])
    return matrix


def dot_rows(left: Sparse, right: Sparse) -> Floats:
    return floats((left @ right.T).toarray())
