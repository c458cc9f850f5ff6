"""Remembering what a function gives for each word."""

from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")

_MOST = 1 << 17


class Lookup(dict[str, T]):
    """Quicker than `lru_cache`, as it keeps no order: when it is full, it starts again."""

    def __init__(self, compute: Callable[[str], T]) -> None:
        self._compute = compute

    def __missing__(self, word: str) -> T:
        if len(self) >= _MOST:
            self.clear()
        self[word] = value = self._compute(word)
        return value
