"""Anchors: the words and phrases through which two targets are related (Bar-Haim 2017, section 7)."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from citance.resources.lexicons import zipf
from citance.stance.knowledge import Knowledge, content_tokens, lemma
from citance.stance.sentiment import is_among
from citance.stance.wordlists import FLIPPERS, NEGATIONS, OPPOSING_NOUNS
from citance.text.analyser import ngrams, words
from citance.text.cues import normalised

if TYPE_CHECKING:
    from spacy.tokens import Span

_LONGEST_PHRASE = 4
_BACKGROUND_WORDS = 10**9  # the scale of Zipf frequencies
_RAREST = 2.0
_SIGNIFICANCE = 0.05
_FLIPPING = FLIPPERS | NEGATIONS | OPPOSING_NOUNS


@dataclass(frozen=True, slots=True)
class Anchor:
    """`polarity` is −1 where its target is against it, as "a ban on guns" is against guns."""

    text: str
    weight: float
    polarity: int


class Domain:
    """How much more often the topic's texts use a phrase than English at large does."""

    def __init__(self, texts: Sequence[str]) -> None:
        split = [words(text) for text in texts]
        self._length = sum(map(len, split))
        self._counts = Counter(gram for text in split for gram in ngrams(text, 1, _LONGEST_PHRASE))

    def weight(self, phrase: str) -> float:
        """tf / df. The phrase at hand counts as one occurrence."""
        return max(1, self._counts[phrase]) / self._background(phrase)

    def is_dominant(self, phrase: str, tests: int) -> bool:
        """A hypergeometric test, with Bonferroni's correction for `tests` phrases."""
        from scipy.stats import hypergeom

        count, length = max(1, self._counts[phrase]), max(1, self._length)
        chance = hypergeom.sf(
            count - 1, _BACKGROUND_WORDS + length, round(self._background(phrase)) + count, length
        )
        return bool(chance < _SIGNIFICANCE / tests)

    def _background(self, phrase: str) -> float:
        """Occurrences in a billion words. wordfreq has no phrases; each further word makes one ten times rarer."""
        return float(10 ** max(_RAREST, min(map(zipf, phrase.split())) - phrase.count(" ")))


def _polarity(target: "Span", start: int) -> int:
    """A flipping word acts on what follows it, and on the rest of a compound that it ends: "smoking ban"."""
    compound_head = target.doc[start]
    while compound_head.dep_ == "compound":
        compound_head = compound_head.head
    acting = [token for token in target if token.i < start or (token == compound_head and token.i > start)]
    return -1 if sum(is_among(token, _FLIPPING) for token in acting) % 2 else 1


def word_anchors(target: "Span", domain: Domain) -> list[Anchor]:
    tokens = content_tokens(target)
    tokens = [token for token in tokens if not is_among(token, _FLIPPING)] or tokens
    anchors = (Anchor(lemma(t), domain.weight(t.lower_), _polarity(target, t.i)) for t in tokens)
    return list({anchor.text: anchor for anchor in anchors}.values())


def phrase_anchors(target: "Span", domain: Domain, knowledge: Knowledge) -> list[Anchor]:
    """Noun chunks, named entities, titles and words, if dominant for the topic and not inside a longer one."""
    doc, content = target.doc, [t.i for t in content_tokens(target) if not is_among(t, _FLIPPING)]
    texts = {
        (a, b + 1): normalised(doc[a : b + 1].text)
        for a in content
        for b in content
        if 0 <= b - a < _LONGEST_PHRASE
    }
    titles = knowledge.titles_among(texts.values())
    parsed = ([i for i in content if span.start <= i < span.end] for span in (*doc.noun_chunks, *doc.ents))
    phrases = {(inside[0], inside[-1] + 1) for inside in parsed if inside}
    found = [
        at for at, text in texts.items() if text and (at in phrases or text in titles or at[1] - at[0] == 1)
    ]
    dominant = [at for at in found if domain.is_dominant(texts[at], len(found))]
    longest = [
        (a, b) for a, b in dominant if not any(c <= a and b <= d and d - c > b - a for c, d in dominant)
    ]
    return [Anchor(texts[at], domain.weight(texts[at]), _polarity(target, at[0])) for at in longest]
