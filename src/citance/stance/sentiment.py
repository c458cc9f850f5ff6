"""A claim's sentiment towards its target (Bar-Haim 2017, section 6.2; after Ding and others, 2008)."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from citance.resources.lexicons import opinion_words
from citance.stance.wordlists import INTENSIFIERS, SHIFTERS

if TYPE_CHECKING:
    from spacy.tokens import Span, Token

SHIFTER_SCOPE = 8
_CLAUSE_BREAKS = frozenset({";", "but", "because", "while", "when", "although", "since"})


@dataclass(frozen=True, slots=True)
class Term:
    """A sentiment word. `polarity` is after its shifters have acted."""

    word: str
    polarity: int
    weight: float
    shifters: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Sentiment:
    terms: tuple[Term, ...]

    @property
    def positive(self) -> float:
        return sum(term.weight for term in self.terms if term.polarity > 0)

    @property
    def negative(self) -> float:
        return sum(term.weight for term in self.terms if term.polarity < 0)

    @property
    def score(self) -> float:
        return (self.positive - self.negative) / (self.positive + self.negative + 1)


def polarity(token: "Token") -> int:
    lexicon = opinion_words()
    return lexicon.get(token.lower_) or lexicon.get(token.lemma_.lower(), 0)


def is_among(token: "Token", lemmas: frozenset[str]) -> bool:
    return token.lower_ in lemmas or token.lemma_.lower() in lemmas


def _shifts(token: "Token") -> bool:
    following = token.doc[token.i + 1 : token.i + 2].text.lower()
    return is_among(token, SHIFTERS) and following not in ("only", "and", "or", ",")


def _is_opinion(token: "Token") -> bool:
    """In "significant damage", the adjective only says how much."""
    return bool(polarity(token)) and not (token.lower_ in INTENSIFIERS and token.dep_ in ("amod", "advmod"))


def _reaches(shifter: "Token", token: "Token") -> bool:
    between = token.doc[shifter.i : token.i]
    return 0 < token.i - shifter.i <= SHIFTER_SCOPE and not any(t.lower_ in _CLAUSE_BREAKS for t in between)


def analyse_sentiment(tokens: "Sequence[Token]", target: "Span | None" = None) -> Sentiment:
    """s = (p − n) / (p + n + 1), where a term d tokens from the target weighs d^−0.5; with no target, 1.

    A shifter flips the terms among the next eight tokens. One that is itself a sentiment word ("lack of
    success") counts as such only if it flips nothing. Words inside the target are left out. Beyond the
    paper, a shifter stops at a new clause, and an intensifier is no sentiment word.
    """
    outside = [token for token in tokens if target is None or not target.start <= token.i < target.end]
    shifters = [token for token in outside if _shifts(token)]
    terms: list[Term] = []
    used: set[int] = set()
    for token in reversed(outside):
        if _is_opinion(token) and token.i not in used:
            acting = [shifter for shifter in shifters if _reaches(shifter, token)]
            used.update(shifter.i for shifter in acting)
            distance = 1 if target is None else max(target.start - token.i, token.i - target.end + 1)
            sign = polarity(token) * (-1) ** len(acting)
            terms.append(Term(token.text, sign, distance**-0.5, tuple(shifter.text for shifter in acting)))
    return Sentiment(tuple(reversed(terms)))
