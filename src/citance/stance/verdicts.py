"""Whether a paper's sentences support a factual claim: a calibrated head over NLI, relevance and overlap.

Raw NLI calls most sound citations unsupported, since citations paraphrase and summarise. So there is one head
for bare claims and one for citing sentences. Each reads the NLI model's vectors too, and has a second set of
weights without them for any other model.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from citance.core.arrays import Floats, Ints, floats, softmax
from citance.core.records import Sentence
from citance.core.results import Verdict
from citance.formats.models import State
from citance.resources import neural
from citance.resources.hub import NLI
from citance.resources.lexicons import is_english, rarity
from citance.text.abbreviations import spelled_out
from citance.text.analyser import content_words, numbers, stem, terms
from citance.text.markers import Marker, find_markers, strip_markers
from citance.text.overlap import excerpt

VERDICTS: tuple[Verdict, ...] = ("supports", "unclear", "contradicts")
SUPPORTS, UNCLEAR, CONTRADICTS = range(3)

_PREMISE_CHARS = 1500  # with the claim, within the model's 512 tokens
_VECTOR_SCALE = 0.5
_NEGATION = re.compile(r"\b(?:no|not|never|without|neither|nor|cannot|lack\w*|fail\w*|unable)\b")


@dataclass(frozen=True, slots=True)
class Claim:
    """What is asserted. If it is the clause that a citation covers, `marker` is that citation in `written`."""

    text: str
    written: str = ""
    marker: Marker | None = None

    @property
    def kind(self) -> str:
        return "citation" if self.marker else "claim"


@dataclass(frozen=True, slots=True)
class Case:
    """A claim, and the sentences of one paper that bear on it, best first, with their relevance."""

    claim: Claim
    sentences: tuple[Sentence, ...]
    relevance: tuple[float, ...]
    abbreviations: Mapping[str, str]

    def premise(self, count: int) -> str:
        return premise(self.sentences[:count], self.claim.text, self.abbreviations)


def premise(sentences: Sequence[Sentence], claim: str, abbreviations: Mapping[str, str]) -> str:
    """The sentences in the paper's order. If they are too long, each is cut around the claim's words."""
    ordered = sorted(sentences, key=lambda sentence: sentence.n)
    texts = [spelled_out(strip_markers(sentence.text), abbreviations) for sentence in ordered]
    if sum(map(len, texts)) > _PREMISE_CHARS:
        texts = [excerpt(text, claim, _PREMISE_CHARS // len(texts)) for text in texts]
    return " ".join(texts)


def _surface_features(case: Case) -> list[float]:
    weights = {stem(word): rarity(word) for word in content_words(case.claim.text)}
    best, three, five = (case.premise(count) for count in (1, 3, 5))
    covered = [sum(weights.get(term, 0) for term in set(terms(text))) for text in (best, three, five)]
    figures = set(numbers(case.claim.text))
    return [
        *(float(np.mean(case.relevance[:count])) / 4 for count in (1, 3, 5)),
        *(3 * share / (sum(weights.values()) or 1) for share in covered),
        float(np.log1p(len(weights))),
        bool(figures),
        bool(figures - set(numbers(five))),
        bool(_NEGATION.search(case.claim.text)),
        bool(_NEGATION.search(best)),
        bool(re.search(r"\b(?:[Oo]ur|[Ww]e)\b", case.claim.text)),
    ]


def _citing_features(claim: Claim) -> list[float]:
    """How the citation is made: one of a crowd, or in passing, is more often a poor one."""
    return [
        float(np.log(1 + len(claim.text))) / 2,
        bool(re.search(r"\b(?:may|might|could|suggest)", claim.text)),
        bool(claim.marker and claim.marker.is_group),
        bool(claim.marker and claim.marker.narrative),
        float(np.log1p(len(find_markers(claim.written)))),
        len(claim.text) / len(claim.written) if claim.marker else 1,
        "et al" in claim.written,
        bool(re.search("consistent|similar|previous|in line", claim.written.lower())),
    ]


def features(cases: Sequence[Case]) -> tuple[Floats, Floats]:
    """Those that any NLI model gives, and its vectors. The premises are the best sentence and the best three."""
    pairs = [(case.premise(count), case.claim.text) for case in cases for count in (3, 1)]
    probabilities, vectors = neural.infer_with_vectors(pairs)
    logits = np.log(probabilities + 1e-9)
    inferred = np.hstack([2 * probabilities, (logits - logits.mean(axis=1, keepdims=True)) / 2])
    surface = floats([_surface_features(case) + _citing_features(case.claim) for case in cases])
    return np.hstack([surface, inferred.reshape(len(cases), -1)]), _VECTOR_SCALE * vectors.reshape(
        len(cases), -1
    )


def decide(probabilities: Floats, thresholds: Sequence[float]) -> Ints:
    """A verdict needs its own threshold, and `unclear` to be under its. Low confidence is never an accusation."""
    supports, unclear, contradicts = (probabilities >= floats(thresholds)).T
    contradicts &= probabilities[:, CONTRADICTS] > probabilities[:, SUPPORTS]
    return np.select([unclear, contradicts, supports], [UNCLEAR, CONTRADICTS, SUPPORTS], UNCLEAR)


def judge(state: State, cases: Sequence[Case]) -> list[tuple[Verdict, Floats]]:
    """For each case, the verdict and the probabilities of `VERDICTS`."""
    if not cases:
        return []
    general, vectors = features(cases)
    with_vectors = state["model"] == NLI.name
    judged = []
    for case, inputs in zip(cases, np.hstack([general, vectors]) if with_vectors else general, strict=True):
        head = state["vectors" if with_vectors else "probabilities"][case.claim.kind]
        probabilities = softmax(floats(head["weights"]) @ inputs + floats(head["bias"]))
        if is_english(case.claim.text):
            judged.append((VERDICTS[decide(probabilities[None], head["thresholds"])[0]], probabilities))
        else:
            judged.append((VERDICTS[UNCLEAR], np.full(3, 1 / 3)))
    return judged
