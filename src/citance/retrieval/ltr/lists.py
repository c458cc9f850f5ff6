"""Training data for rankers: lists of candidates, end to end."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from citance.core.arrays import Floats, Ints, floats, ranks


@dataclass(frozen=True)
class Lists:
    """A row of `features` and a label for each candidate; `sizes` cuts them into one list for each query."""

    features: Floats
    labels: Floats
    sizes: Ints

    @classmethod
    def of(cls, lists: Sequence[tuple[Floats, Floats]]) -> "Lists":
        features, labels = zip(*lists, strict=True)
        return cls(np.concatenate(features), np.concatenate(labels), np.array([len(row) for row in labels]))

    @property
    def starts(self) -> Ints:
        return np.cumsum(self.sizes) - self.sizes

    def slices(self) -> Iterator[slice]:
        return (slice(start, start + size) for start, size in zip(self.starts, self.sizes, strict=True))

    def pairs(self) -> tuple[Ints, Ints]:
        """The rows of each (relevant, irrelevant) pair of one list."""
        found = [
            np.argwhere(self.labels[rows, None] > self.labels[rows]) + rows.start for rows in self.slices()
        ]
        better, worse = np.concatenate(found).T
        return better, worse

    def per_list(self, values: Floats) -> Floats:
        """Each list's sum, repeated for its rows."""
        return floats(np.repeat(np.add.reduceat(values, self.starts), self.sizes))

    def padded(self, values: Floats, fill: float) -> Floats:
        table = np.full((len(self.sizes), self.sizes.max()), fill)
        table[np.arange(table.shape[1]) < self.sizes[:, None]] = values
        return table

    def ranks(self, scores: Floats) -> Ints:
        """Each row's rank in its own list."""
        return ranks(self.padded(scores, -np.inf))[self.padded(np.ones(len(scores)), 0) > 0]
