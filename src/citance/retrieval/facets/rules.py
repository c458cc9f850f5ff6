"""The Houston paper's WordNet rules, and the baseline that always says "method"."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Self

from citance.core.facets import FACETS, Facet
from citance.resources.lexicons import wordnet
from citance.retrieval.facets.protocol import Citation
from citance.text.analyser import content_words, stem

# The paper does not list the senses that it kept, so these are model-chosen.
_RELEVANT_SENSES: Mapping[Facet, tuple[str, ...]] = {
    "method": ("method.n.01",),
    "result": ("consequence.n.01", "result.n.03"),
    "aim": ("purpose.n.01", "aim.n.02"),
    "implication": ("deduction.n.03", "significance.n.02"),
    "hypothesis": ("hypothesis.n.01", "hypothesis.n.02"),
}


@dataclass(frozen=True)
class AlwaysMethod:
    def predict(self, citations: Sequence[Citation]) -> list[Facet]:
        return ["method"] * len(citations)

    def fitted(self, citations: Sequence[Citation], labels: Sequence[frozenset[Facet]]) -> Self:
        return self


@dataclass(frozen=True)
class Rules(AlwaysMethod):
    """The first of three steps to find a facet wins, and "method" is the answer if none does.

    (1) A word of the citance is a facet's name; (2) a synonym of one is; (3) a word is a synonym of a facet's
    name. Version 1 keeps only the relevant senses of every name, version 2 only those of "method", and
    version 3 stops after step 2.
    """

    version: int

    def predict(self, citations: Sequence[Citation]) -> list[Facet]:
        return [self._facet(content_words(citation.text)) for citation in citations]

    def _facet(self, words: list[str]) -> Facet:
        stems, synonyms = set(map(stem, words)), {synonym for word in words for synonym in _synonyms(word)}
        found = [facet for facet in FACETS if stem(facet) in stems]
        found += [facet for facet in FACETS if facet in synonyms]
        if self.version < 3:
            found += [
                f for f in FACETS if stems & _name_synonyms(f, pruned=self.version == 1 or f == "method")
            ]
        return found[0] if found else "method"


@lru_cache(maxsize=1 << 15)
def _synonyms(word: str) -> frozenset[str]:
    return frozenset(name.lower() for sense in wordnet().synsets(word) for name in sense.lemma_names())


@cache
def _name_synonyms(facet: Facet, pruned: bool) -> frozenset[str]:
    senses = map(wordnet().synset, _RELEVANT_SENSES[facet]) if pruned else wordnet().synsets(facet)
    return frozenset(stem(name) for sense in senses for name in sense.lemma_names())
