"""Whether a paper's sentences support a factual claim."""

from collections.abc import Sequence
from dataclasses import dataclass

from citance.core.arrays import Floats
from citance.core.records import Sentence
from citance.core.results import Verdict
from citance.resources import neural
from citance.text.markers import strip_markers

VERDICTS: tuple[Verdict, ...] = ("supports", "unclear", "contradicts")


@dataclass(frozen=True, slots=True)
class Case:
    """A claim, and the sentences of one paper that bear on it, best first, with their relevance."""

    claim: str
    sentences: tuple[Sentence, ...]
    relevance: tuple[float, ...]
    is_citation: bool = False


def premise(sentences: Sequence[Sentence]) -> str:
    return " ".join(strip_markers(sentence.text) for sentence in sorted(sentences, key=lambda s: s.n))


def judge(cases: Sequence[Case]) -> Floats:
    """For each case, the probabilities of `VERDICTS`."""
    return neural.infer([(premise(case.sentences[:3]), case.claim) for case in cases])


def decide(probabilities: Floats) -> Verdict:
    """Low confidence is `unclear`, never an accusation."""
    return VERDICTS[probabilities.argmax()] if probabilities.max() >= 0.6 else "unclear"
