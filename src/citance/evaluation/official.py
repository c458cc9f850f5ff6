"""The CL-SciSumm 2018–2020 scorer, with its quirks, to compare with published results."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from citance.evaluation.scisumm import Sheet
from citance.evaluation.tally import Tally


class _Answer(NamedTuple):
    sentences: frozenset[str]
    facets: frozenset[str]


_NOTHING = _Answer(frozenset(), frozenset())


def score_official(gold: Sequence[Sheet], run: Sheet) -> tuple[Tally, Tally]:
    """The counts of Task 1a (sentences) and Task 1b (facets) for one paper, pooled over its annotators."""
    predicted = _answers(run)
    sentences = facets = Tally()
    for sheet in gold:
        expected = _answers(sheet)
        for key in expected.keys() | predicted.keys():
            truth, guess = expected.get(key, _NOTHING), predicted.get(key, _NOTHING)
            sentences += Tally.of(truth.sentences, guess.sentences)
            is_judged = key not in expected or truth.sentences & guess.sentences
            facets += Tally.of(truth.facets, guess.facets if is_judged else frozenset())
    return sentences, facets


def _answers(sheet: Sheet) -> dict[tuple[str, str], _Answer]:
    """The key is the pair of papers, so of several citances from one paper only the last counts."""
    answers: dict[tuple[str, str], _Answer] = {}
    for row in sheet:
        if (text := row.get("Reference Text", "")) == "NA":
            continue
        cited, citing = (
            row.get(name, "").removesuffix(".xml") for name in ("Reference Article", "Citing Article")
        )
        facets = frozenset(
            facet.lower().replace(" ", "_") for facet in _items(row.get("Discourse Facet", ""))
        )
        if "<S" in text:
            answers[cited, citing] = _Answer(_items(row.get("Reference Offset", "")), facets)
        else:
            answers.setdefault((cited, citing), _NOTHING)
    return answers


def _items(cell: str) -> frozenset[str]:
    listed = cell.strip().removeprefix("[").removesuffix("]").split(",")
    return frozenset(re.sub(r"""^['"]|['"]$""", "", item.strip()) for item in listed if item.strip())
