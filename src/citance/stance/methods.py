"""Every stance method by name, and the one function that applies them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from citance.core.errors import unknown
from citance.formats.models import State
from citance.resources.lexicons import is_english
from citance.stance.baselines import svm_sentiment
from citance.stance.blend import blended_score, contributions
from citance.stance.inference import Inference, infer_all
from citance.stance.modular import Reading, sentiment_words

TINY = 1e-6  # the confidence of a guess
_WITHOUT_TARGET = 0.1
_TAKES_A_SIDE = 0.4

# Each gives the claim's sentiment towards the topic's target, which the topic's own sentiment then signs.
_LEXICAL: Mapping[str, Callable[[State, Reading], float]] = {
    "svm": lambda state, reading: svm_sentiment(state, "svm", reading),
    "svm-sentiment": lambda state, reading: svm_sentiment(state, "svm-sentiment", reading),
    "sentiment": lambda state, reading: reading.overall.score,
    "targeted-sentiment": lambda state, reading: reading.targeted.score,
    "modular": lambda state, reading: reading.targeted.score * reading.consistency,
    "modular-svm": lambda state, reading: svm_sentiment(state, "modular-svm", reading) * reading.consistency,
}
STANCE_METHODS = (*_LEXICAL, "nli", "combined")
USING_CONTRAST = ("modular", "modular-svm")


@dataclass(frozen=True, slots=True)
class Judgement:
    """`score` is in [−1, 1] and never 0: above is Pro. A claim may be given a score and yet take no side."""

    score: float
    takes_a_side: bool
    explanation: dict[str, Any]


def check_stance_method(method: str) -> None:
    if method not in STANCE_METHODS:
        raise unknown("stance method", method, STANCE_METHODS)


def judge_stance(state: State, method: str, readings: Sequence[Reading]) -> list[Judgement]:
    inferences: Sequence[Inference | None] = (
        [None] * len(readings) if method in _LEXICAL else infer_all(readings)
    )
    return [_judge(state, method, *pair) for pair in zip(readings, inferences, strict=True)]


def _judge(state: State, method: str, reading: Reading, inference: Inference | None) -> Judgement:
    explanation = reading.explanation()
    if inference is None:
        score = _LEXICAL[method](state, reading) * reading.topic.sentiment
        takes_a_side = bool(reading.targeted.terms and score)
        if method in ("sentiment", "svm-sentiment"):
            explanation |= {
                "sentiment": reading.overall.score,
                "sentiment_words": sentiment_words(reading.overall),
            }
    else:
        score, takes_a_side = inference.score, inference.engagement >= _TAKES_A_SIDE
        explanation["nli"] = inference.explanation()
        if method == "combined":
            explanation["contributions"] = contributions(state["combined"], reading, inference)
            score = blended_score(explanation["contributions"])
    if not is_english(reading.claim):
        score, takes_a_side, explanation["note"] = (
            0.0,
            False,
            "This does not look like English, so the answer is a guess.",
        )
    elif reading.target is None:
        score *= _WITHOUT_TARGET
        takes_a_side, explanation["note"] = (
            False,
            "The claim has no noun phrase to be about, so confidence is low.",
        )
    return Judgement(score or TINY * state["majority"], takes_a_side, explanation)
