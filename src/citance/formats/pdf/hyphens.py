"""Mending words that were broken at the end of a line, with the paper itself as the dictionary."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise

_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")


class Hyphens:
    def __init__(self, lines: Iterable[str]) -> None:
        self._words: Counter[str] = Counter()
        broken = False
        for line in lines:
            words = _WORD.findall(line.lower())
            self._words.update(words[broken : -1 if line.endswith("-") else None])
            broken = line.endswith("-")

    def pieces(self, lines: Sequence[str]) -> list[str]:
        """The lines as they must be to be put end to end."""
        return [*(self._glue(line, following) for line, following in pairwise(lines)), *lines[-1:]]

    def join(self, lines: Sequence[str]) -> str:
        return "".join(self.pieces(lines))

    def _glue(self, line: str, following: str) -> str:
        """`line` as it must end for `following` to be appended."""
        if not re.search(r"\S[-–/]$", line[-2:]):
            return f"{line} "
        head, tail = re.search(r"([^\W\d_]+)-$", line[-40:]), re.match(r"[^\W\d_]+", following)
        if not (head and tail):
            return line
        first, second = head[1].lower(), tail[0].lower()
        joined, hyphenated = self._words[first + second], self._words[f"{first}-{second}"]
        if joined or hyphenated:
            return line[:-1] if joined >= hyphenated else line
        if following[tail.end() :].startswith("-") and len(second) < 4 and self._words[first]:
            return line  # "moderate-to-vigorous"
        if second in ("and", "or"):
            return f"{line} "
        is_compound = all(len(half) > 3 and self._words[half] for half in (first, second))
        return line if is_compound or not tail[0].islower() or head[1].isupper() else line[:-1]
