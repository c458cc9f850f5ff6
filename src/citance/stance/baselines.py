"""The paper's SVMs. Each predicts a claim's sentiment from its unigrams, and perhaps from more."""

import math
from collections.abc import Callable, Mapping, Sequence

from citance.formats.models import State
from citance.stance.linear import Features, fit_linear, margin
from citance.stance.modular import Reading
from citance.text.analyser import words

# Feature names in capitals cannot clash with the lower-cased unigrams.
_EXTRAS: Mapping[str, Callable[[Reading], Features]] = {
    "svm": lambda reading: {},
    "svm-sentiment": lambda r: {"P": r.overall.positive, "N": r.overall.negative, "SCORE": r.overall.score},
    "modular-svm": lambda reading: {"TARGETED": reading.targeted.score},
}
_UNIGRAM_SCALE = 0.3


def _features(name: str, reading: Reading) -> Features:
    return {**dict.fromkeys(words(reading.claim), _UNIGRAM_SCALE), **_EXTRAS[name](reading)}


def svm_sentiment(state: State, name: str, reading: Reading) -> float:
    """The margin, squashed into [−1, 1]."""
    return math.tanh(margin(state[name], _features(name, reading)))


def fit_svms(readings: Sequence[Reading], positive: Sequence[bool]) -> dict[str, State]:
    from sklearn.svm import LinearSVC

    return {
        name: fit_linear(LinearSVC(C=0.3, random_state=0), [_features(name, r) for r in readings], positive)
        for name in _EXTRAS
    }
