"""Precision, recall and F1 from counts that add up."""

from collections.abc import Iterable
from collections.abc import Set as AbstractSet
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Tally:
    hits: int = 0
    false_alarms: int = 0
    misses: int = 0

    @classmethod
    def of(cls, gold: AbstractSet[object], predicted: AbstractSet[object]) -> "Tally":
        return cls(len(gold & predicted), len(predicted - gold), len(gold - predicted))

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(
            self.hits + other.hits, self.false_alarms + other.false_alarms, self.misses + other.misses
        )

    @property
    def precision(self) -> float:
        return self.hits / max(1, self.hits + self.false_alarms)

    @property
    def recall(self) -> float:
        return self.hits / max(1, self.hits + self.misses)

    @property
    def f1(self) -> float:
        return 2 * self.hits / max(1, 2 * self.hits + self.false_alarms + self.misses)


def total(tallies: Iterable[Tally]) -> Tally:
    return sum(tallies, Tally())


def micro_and_macro_f1(
    pairs: Iterable[tuple[AbstractSet[str], AbstractSet[str]]], labels: Iterable[str]
) -> tuple[float, float]:
    """From (gold, predicted) sets of labels. The macro mean is over the labels that the gold has."""
    listed = list(pairs)
    by_label = [
        total(Tally.of(gold & {label}, guess & {label}) for gold, guess in listed) for label in labels
    ]
    present = [tally.f1 for tally in by_label if tally.hits + tally.misses]
    return total(by_label).f1, sum(present) / max(1, len(present))
