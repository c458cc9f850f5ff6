"""How far two texts share their words."""

import re

from citance.text.analyser import stem, terms, words

SIGNIFICANT_OVERLAP = 0.6  # Bar-Haim and others' threshold for a relaxed match


def jaccard(first: str, second: str) -> float:
    one, other = set(words(first)), set(words(second))
    return len(one & other) / max(1, len(one | other))


def excerpt(text: str, about: str, length: int) -> str:
    """At most `length` characters of whole words, centred on where most of `about`'s terms are."""
    if len(text) <= length:
        return text
    wanted = set(terms(about))
    found = [(m.start(), m.end(), stem(m[0])) for m in re.finditer(r"[^\W_]+", text) if stem(m[0]) in wanted]
    best, middle = 0, 0
    for i, (start, _, _) in enumerate(found):
        inside = [match for match in found[i : i + length // 2] if match[1] - start <= length * 0.8]
        if (count := len({term for _, _, term in inside})) > best:
            best, middle = count, (start + inside[-1][1]) // 2
    start = max(0, min(middle - length // 2, len(text) - length))
    kept = text[start : start + length].split(" ")
    return " ".join(kept[start > 0 : -1 if start + length < len(text) else None] or kept)
