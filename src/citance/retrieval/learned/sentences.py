"""Features of a sentence alone: how likely it is to be cited at all."""

import re

import numpy as np

from citance.core.arrays import Floats, floats
from citance.core.scoring import Pool
from citance.retrieval.learned.matching import rarity_cosines
from citance.text.markers import find_markers

_OPENING_SENTENCES = 8
ABSTRACT_ONLY = 30  # a paper of no more sentences is an abstract, where the findings come last
_SECTIONS = {"abstract": "abstract", "introduction": "introduction", "conclusion": "conclu|summary"}
_CUES = {
    "we": r"\b(?:we|our)\b",
    "we present": r"\b(?:we|paper|article|study|work)(?: \w+){0,2} (?:present|propos|introduc|describ|develop|report)",
    "this paper": r"\b(?:this|present) (?:paper|article|study|work)\b",
    "we use": r"\bwe (?:\w+ )?(?:use|appl|employ|train|defin)",
    "finding": r"\b(?:show|found|find|demonstrat|suggest|indicat|conclude|achiev|outperform|improv)",
    "follows on": r"^(?:this|these|it|they|however|thus)\b",
    "points elsewhere": r"\b(?:table|figure|fig|section)\b",
}


def place_features(pool: Pool) -> dict[str, Floats]:
    numbers = floats([sentence.n for sentence in pool.sentences])
    lengths = floats([pool.papers[sentence.paper].sentence_count for sentence in pool.sentences])
    is_full_text = floats(lengths > ABSTRACT_ONLY)
    first: dict[tuple[str, str | None], int] = {}
    for sentence in sorted(pool.sentences, key=lambda sentence: sentence.n):
        first.setdefault((sentence.paper, sentence.section), sentence.n)
    into_section = numbers - floats([first[sentence.paper, sentence.section] for sentence in pool.sentences])
    sections = [(sentence.section or "").lower() for sentence in pool.sentences]
    return {
        **{name: floats([bool(re.search(words, s)) for s in sections]) for name, words in _SECTIONS.items()},
        "position": is_full_text * np.minimum(numbers / lengths, 1),
        "log position": is_full_text * np.log(np.maximum(numbers, 10) / 10),
        "into section": is_full_text * np.log1p(into_section),
    }


def wording_features(pool: Pool) -> dict[str, Floats]:
    texts = pool.texts
    lowered = [text.lower() for text in texts]
    lengths = floats([len(text.split()) for text in texts]).clip(1)
    return {
        **{name: floats([bool(re.search(cue, text)) for text in lowered]) for name, cue in _CUES.items()},
        "length": np.log(np.minimum(lengths, 40)),
        "too long": np.log(np.maximum(lengths, 40) / 40),
        "too short": floats(lengths < 8),
        "in words": floats(
            [sum(map(len, re.findall("[a-z]{3,}", text))) / max(1, len(text)) for text in lowered]
        ),
        "cites": floats([bool(find_markers(text)) for text in texts]),
        "echoes the opening": _echoes(pool),
    }


def _echoes(pool: Pool) -> Floats:
    """The likeness to the nearest of the paper's first sentences: what the abstract repeats, matters."""
    opening = [sentence for sentence in pool.sentences if sentence.n <= _OPENING_SENTENCES]
    counted = floats(
        [[s.paper == first.paper and s.n != first.n for first in opening] for s in pool.sentences]
    )
    return floats(
        (counted * rarity_cosines(pool.texts, [first.text for first in opening])).max(axis=1, initial=0)
    )
