"""Fitting a scorer, and each of its parts, on labelled citances; keeping and restoring what was found."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from citance.core.labels import LabelledPaper
from citance.core.scoring import Scorer
from citance.formats.models import State


def _parts(scorer: Scorer) -> Sequence[Scorer]:
    return getattr(scorer, "parts", ())


def _rebuilt(scorer: Any, parts: Sequence[Scorer], state: State | None) -> Any:
    """Scorers with `parts` or with `fit` are dataclasses, and the latter keep its result as `state`."""
    scorer = replace(scorer, parts=tuple(parts)) if parts else scorer
    return scorer if state is None else replace(scorer, state=state)


def is_trainable(scorer: Scorer) -> bool:
    return hasattr(scorer, "fit") or any(map(is_trainable, _parts(scorer)))


def fitted(scorer: Scorer, papers: Sequence[LabelledPaper]) -> Scorer:
    result = _rebuilt(scorer, [fitted(part, papers) for part in _parts(scorer)], None)
    trained: Scorer = _rebuilt(result, (), result.fit(papers)) if hasattr(result, "fit") else result
    return trained


def state_of(scorer: Scorer) -> State:
    return {"own": getattr(scorer, "state", None), "parts": [state_of(part) for part in _parts(scorer)]}


def restored(scorer: Scorer, state: State) -> Scorer:
    parts = [restored(*pair) for pair in zip(_parts(scorer), state["parts"], strict=True)]
    result: Scorer = _rebuilt(scorer, parts, state["own"])
    return result
