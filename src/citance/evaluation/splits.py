"""Splits that keep each paper, or each topic, on one side."""

from collections.abc import Iterator, Sequence
from typing import TypeVar

from citance.core.errors import UsageError

T = TypeVar("T")


def folds(groups: Sequence[T], count: int) -> Iterator[tuple[list[T], list[T]]]:
    """(training, held out) for each fold."""
    if not 2 <= count <= len(groups):
        raise UsageError(f"The number of folds must be between 2 and {len(groups)} here, not {count}.")
    for fold in range(count):
        yield [group for i, group in enumerate(groups) if i % count != fold], list(groups[fold::count])
