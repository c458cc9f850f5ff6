"""Relatedness of two words in [−1, 1]: above 0 they are consistent, below 0 contrastive.

These are four of the paper's five measures. The fifth, cue phrases, is counted by the Index.
"""

import logging
from collections.abc import Callable, Mapping
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from citance.core.arrays import Floats, floats, unit_rows
from citance.resources.cache import cached_folder
from citance.resources.lexicons import wordnet
from citance.resources.parser import english
from citance.text.analyser import stem

logger = logging.getLogger(__name__)

_CHAIN_DECAY = 0.7
_CHAIN_LENGTH = 3
_SENSES = 3  # rarer senses link everything to everything
_LSA_DIMENSIONS = 200
_LSA_FLOOR = 0.3


def morphological(u: str, v: str) -> float:
    """1 for one stem; else the share of the longer word that is a common beginning of four letters or more."""
    shared = next((i for i, (a, b) in enumerate(zip(u, v, strict=False)) if a != b), min(len(u), len(v)))
    return 1.0 if stem(u) == stem(v) else shared / max(len(u), len(v)) * (shared >= 4)


@lru_cache(maxsize=1 << 15)
def _unit_vector(word: str) -> Floats:
    return unit_rows(floats(np.array(english().vocab.get_vector(word))))


def vector_cosine(u: str, v: str) -> float:
    return 1.0 if u == v else max(0.0, float(_unit_vector(u) @ _unit_vector(v)))


def _links(sense: Any) -> list[tuple[Any, int]]:
    lemmas = sense.lemmas()
    alike = [
        *sense.similar_tos(),
        *(f.synset() for m in lemmas for f in m.derivationally_related_forms() + m.pertainyms()),
    ]
    return [(other, 1) for other in alike] + [(a.synset(), -1) for lemma in lemmas for a in lemma.antonyms()]


@lru_cache(maxsize=1 << 13)
def _reachable(word: str) -> dict[str, float]:
    """Senses that chains from a word reach. Each link weakens a chain, and an antonym link flips it."""
    frontier = dict.fromkeys(wordnet().synsets(word)[:_SENSES], 1.0)
    reached = dict(frontier)
    for _ in range(_CHAIN_LENGTH):
        steps = (
            (other, sign * strength) for sense, strength in frontier.items() for other, sign in _links(sense)
        )
        frontier = {
            other: _CHAIN_DECAY * strength for other, strength in sorted(steps) if other not in reached
        }
        reached |= frontier
    return {sense.name(): strength for sense, strength in reached.items()}


@lru_cache(maxsize=1 << 15)
def _senses(word: str) -> tuple[Any, ...]:
    return tuple(wordnet().synsets(word)[:_SENSES])


def wordnet_chain(u: str, v: str) -> float:
    """Synonym and antonym chains (Harabagiu and others, 2006)."""
    return (
        1.0
        if u == v
        else max((_reachable(v).get(sense.name(), 0.0) for sense in _senses(u)), key=abs, default=0.0)
    )


@lru_cache(maxsize=1 << 15)
def _ancestors(word: str) -> dict[str, int]:
    paths = (pair for sense in _senses(word) for pair in sense.hypernym_distances())
    return {sense.name(): steps for sense, steps in sorted(paths, key=lambda pair: -pair[1])}


def wordnet_path(u: str, v: str) -> float:
    """1 / (1 + the shortest path through a common hypernym)."""
    first, second = _ancestors(u), _ancestors(v)
    return max((1 / (1 + first[name] + second[name]) for name in first.keys() & second.keys()), default=0.0)


def _fit_polarity_space(folder: Path) -> None:
    """A thesaurus entry for each sense with an antonym: words near it count +1, and near its opposite −1."""
    from sklearn.feature_extraction import DictVectorizer
    from sklearn.utils.extmath import randomized_svd

    def near(sense: Any) -> list[str]:
        senses = [
            sense,
            *(other for other, sign in _links(sense) if sign > 0),
            *sense.hyponyms(),
            *sense.also_sees(),
        ]
        return [name.lower() for each in senses for name in each.lemma_names() if "_" not in name]

    logger.info("Fitting polarity-inducing LSA on WordNet; this happens once.")
    entries = []
    for sense in wordnet().all_synsets():
        if opposites := [antonym.synset() for lemma in sense.lemmas() for antonym in lemma.antonyms()]:
            entries.append(
                {w: -1 for other in opposites for w in near(other)} | dict.fromkeys(near(sense), 1)
            )
    vectoriser = DictVectorizer()
    matrix = vectoriser.fit_transform(entries)
    matrix.data *= np.log(len(entries) / np.bincount(matrix.indices))[matrix.indices]
    _, strengths, words = randomized_svd(matrix, _LSA_DIMENSIONS, random_state=0)
    vectors = unit_rows(words.T * strengths).astype(np.float16)
    np.savez(folder / "space.npz", words=np.array(vectoriser.feature_names_), vectors=vectors)


@cache
def _polarity_space() -> dict[str, Any]:
    with np.load(cached_folder("fitted/polarity-lsa-1", _fit_polarity_space) / "space.npz") as saved:
        return dict(zip(saved["words"].tolist(), saved["vectors"], strict=True))


def polarity_lsa(u: str, v: str) -> float:
    """Cosine under polarity-inducing LSA (Yih and others, 2012), where antonyms point opposite ways."""
    space = _polarity_space()
    cosine = float(floats(space[u]) @ floats(space[v])) if u in space and v in space else float(u == v)
    return float(np.clip(cosine, -1, 1)) * (abs(cosine) >= _LSA_FLOOR)


WORD_MEASURES: Mapping[str, Callable[[str, str], float]] = {
    "morphology": morphological,
    "vectors": vector_cosine,
    "wordnet": wordnet_chain,
    "polarity-lsa": polarity_lsa,
}
