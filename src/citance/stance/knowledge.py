"""What the stance model may look up: a cue corpus and a list of titles, where a library has them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING

from citance.indexing.protocol import Index
from citance.resources.lexicons import wordnet
from citance.text.cues import Cooccurrence

if TYPE_CHECKING:
    from spacy.tokens import Span, Token


@lru_cache(maxsize=1 << 15)
def _in_wordnet(phrase: str) -> bool:
    return bool(wordnet().synsets(phrase.replace(" ", "_"), "n"))


@dataclass(frozen=True, slots=True)
class Knowledge:
    index: Index | None = None

    @property
    def has_cue_corpus(self) -> bool:
        return self.index is not None and self.index.has_cue_corpus()

    def count(self, pairs: Sequence[tuple[str, str]]) -> list[Cooccurrence]:
        return self.index.count_cues(pairs) if self.index else [Cooccurrence()] * len(pairs)

    def titles_among(self, phrases: Iterable[str]) -> set[str]:
        """WordNet's nouns, and what was given to `cues add --titles`, stand in for Wikipedia's titles."""
        asked = set(filter(None, phrases))
        added = self.index.added_cues_among(asked) if self.index else {}
        return {phrase for phrase in asked if added.get(phrase) or _in_wordnet(phrase)}


def content_tokens(span: "Span") -> "list[Token]":
    return [token for token in span if token.is_alpha and not token.is_stop]


def lemma(token: "Token") -> str:
    return token.lemma_.lower()
