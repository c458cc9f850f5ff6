"""First-stage search: a sentence's BM25 combined with its paper's.

A sentence is too short to show what it is about, so it is scored as w · sentence + (1 − w) · paper.
"""

import re
from collections.abc import Sequence

from citance.indexing.protocol import Index, IndexQuery, Match
from citance.text.analyser import terms, tokens

# Ranking papers, the weight is the best on SciFact's training claims. Ranking sentences, their own words must
# count for more, or one long paper fills the list.
SENTENCE_WEIGHT = 0.6
SENTENCE_WEIGHT_BY_PAPER = 0.2

_QUOTED = re.compile(r'["“„]([^"“”„]*)["”“]')


def analyse_query(text: str, papers: Sequence[str] | None = None, section: str | None = None) -> IndexQuery:
    """Words in double quotes are a phrase that a sentence must hold. All other punctuation is ignored."""
    phrases = tuple(tuple(words) for quoted in _QUOTED.findall(text) if (words := tokens(quoted)))
    only = None if papers is None else tuple(papers)
    return IndexQuery(tuple(terms(text)), phrases, only, tuple(tokens(section or "")))


def first_stage(
    index: Index, queries: Sequence[IndexQuery], k: int, by_paper: bool = False
) -> list[list[Match]]:
    """For each query, the k best sentences, or the best sentence of each of the k best papers."""
    return index.search(queries, k, SENTENCE_WEIGHT_BY_PAPER if by_paper else SENTENCE_WEIGHT, by_paper)
