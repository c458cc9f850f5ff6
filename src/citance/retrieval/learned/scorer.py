"""The ranker: a weighted sum of features, fitted so that its softmax over a paper picks the cited sentences."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from citance.core.arrays import Floats, floats
from citance.core.labels import LabelledPaper
from citance.core.records import Paper
from citance.core.scoring import Pool, Probe
from citance.formats.models import State, load_model, shipped_path
from citance.retrieval.examples import relevance, task_of
from citance.retrieval.learned.matching import Matches, context_features
from citance.retrieval.learned.sentences import ABSTRACT_ONLY, place_features, wording_features
from citance.retrieval.ltr.linear import softmax_regression
from citance.retrieval.ltr.lists import Lists
from citance.retrieval.parameters import check_range

_CONTEXT = "other citances"


def features(queries: Sequence[Probe], pool: Pool) -> dict[tuple[str, str], Floats]:
    """By (group, name). The groups are the parts that a score is shown in."""
    matches = Matches(queries, pool)
    groups = {
        "words": matches.words(),
        "neighbours": matches.neighbours(),
        "place": place_features(pool),
        "wording": wording_features(pool),
    }
    if set(pool.citances) - set(queries[:1]):
        groups[_CONTEXT] = context_features(queries, pool)
    shape = len(queries), len(pool.sentences)
    return {
        (group, name): np.broadcast_to(f, shape)
        for group, named in groups.items()
        for name, f in named.items()
    }


@cache
def _shipped() -> State:
    state: State = load_model(shipped_path("learned"), "link")["fitted"]["own"]
    return state


@dataclass(frozen=True)
class Learned:
    """There are three sets of weights, each fitted on its own kind of example.

    Two are for a full text: for a citance alone, and for one with the paper's other citances. The third is for
    a paper of which there is only the abstract.

    `penalty` is the strength of L2 regularisation when it is refitted.
    """

    penalty: float = 100.0
    state: State | None = None

    def __post_init__(self) -> None:
        check_range("penalty", self.penalty, 1e-6, 1e9)

    def explain(self, queries: Sequence[Probe], pool: Pool) -> dict[str, Floats]:
        """Each group's share of the score, as its distance from the mean over the candidates."""
        values = features(queries, pool)
        if all(map(_is_abstract, pool.papers.values())):
            kind = "abstract"
        else:
            kind = "with context" if any(group == _CONTEXT for group, _ in values) else "alone"
        weights = (self.state or _shipped())[kind]
        parts: dict[str, Floats] = {}
        for (group, name), feature in values.items():
            parts[group] = parts.get(group, 0) + weights.get(name, 0.0) * feature
        return {group: part - part.mean(axis=1, keepdims=True) for group, part in parts.items()}

    def score(self, queries: Sequence[Probe], pool: Pool) -> Floats:
        return floats(sum(self.explain(queries, pool).values()))

    def fit(self, papers: Sequence[LabelledPaper]) -> State:
        """Where there are no examples of one kind, the other kind's stand in."""
        abstracts = [paper for paper in papers if _is_abstract(paper.paper)]
        full_texts = [paper for paper in papers if not _is_abstract(paper.paper)]
        keys, data = _examples(full_texts or abstracts)
        alone = self._weights(keys, data, with_context=False)
        return {
            "alone": alone,
            "with context": self._weights(keys, data, with_context=True),
            "abstract": self._weights(*_examples(abstracts), with_context=False) if abstracts else alone,
        }

    def _weights(self, keys: list[tuple[str, str]], data: Lists, with_context: bool) -> dict[str, float]:
        columns = {name: i for i, (group, name) in enumerate(keys) if with_context or group != _CONTEXT}
        chosen = replace(data, features=data.features[:, list(columns.values())])
        weights = softmax_regression(chosen, data.labels / data.per_list(data.labels), self.penalty)
        return dict(zip(columns, weights.round(5).tolist(), strict=True))


def _is_abstract(paper: Paper) -> bool:
    return paper.sentence_count <= ABSTRACT_ONLY


def _examples(papers: Sequence[LabelledPaper]) -> tuple[list[tuple[str, str]], Lists]:
    examples = [(features(*task_of(paper)), relevance(paper)) for paper in papers]
    keys = list(dict.fromkeys(key for values, _ in examples for key in values))
    stacked = [
        (np.stack([values.get(key, np.zeros(labels.shape)) for key in keys], axis=-1), labels)
        for values, labels in examples
    ]
    return keys, Lists.of([pair for rows in stacked for pair in zip(*rows, strict=True) if pair[1].any()])
