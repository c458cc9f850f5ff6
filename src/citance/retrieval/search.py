"""First-stage search: a sentence's BM25 combined with its paper's.

A sentence is too short to show what it is about, so it is scored as w · sentence + (1 − w) · paper. Both
rankings are read only as deep as it takes to prove the top k (Fagin's threshold algorithm).
"""

import re
from collections.abc import Sequence
from dataclasses import replace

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


def first_stage(index: Index, query: IndexQuery, k: int, by_paper: bool = False) -> list[Match]:
    """The k best sentences, or the best sentence of each of the k best papers."""
    weight = SENTENCE_WEIGHT_BY_PAPER if by_paper else SENTENCE_WEIGHT
    boost = (1 - weight) / weight
    depth = max(40, 3 * k)
    while True:
        sentences, papers = index.match_sentences(query, depth), index.match_papers(query, depth)
        sentence_bound = sentences[-1].score if len(sentences) >= depth else 0.0
        paper_bound = min(papers.values()) if len(papers) >= depth else 0.0
        exhausted = len(sentences) < depth and len(papers) < depth
        if unscored := tuple({match.paper for match in sentences} - papers.keys()):
            papers |= index.match_papers(replace(query, papers=unscored), len(unscored))
        boosts = {match.paper: 0.0 for match in sentences} | {paper: boost * s for paper, s in papers.items()}
        if by_paper:
            found = _best_of_each(index, query, k, boosts, sentences, sentence_bound)
        else:
            found = _best_overall(index, query, k, boosts)
        if exhausted or (len(found) == k and found[-1].score >= sentence_bound + boost * paper_bound):
            return [match._replace(score=weight * match.score) for match in found]
        depth *= 4


def _best_overall(index: Index, query: IndexQuery, k: int, boosts: dict[str, float]) -> list[Match]:
    found = index.match_sentences(replace(query, papers=tuple(boosts)), k, boosts)
    if len(found) < k:
        for paper in boosts.keys() - {match.paper for match in found}:
            found += _matched_by_title(index, query, paper, boosts[paper])
    return _ranked(found)[:k]


def _best_of_each(
    index: Index, query: IndexQuery, k: int, boosts: dict[str, float], sentences: list[Match], bound: float
) -> list[Match]:
    best = {
        match.paper: match._replace(score=match.score + boosts[match.paper]) for match in reversed(sentences)
    }
    found = _ranked(list(best.values()))[:k]
    for paper in sorted(boosts.keys() - best.keys(), key=boosts.__getitem__, reverse=True):
        if len(found) == k and boosts[paper] + bound < found[-1].score:
            break
        own = index.match_sentences(replace(query, papers=(paper,)), 1, {paper: boosts[paper]})
        found = _ranked(found + (own or _matched_by_title(index, query, paper, boosts[paper])))[:k]
    return found


def _matched_by_title(index: Index, query: IndexQuery, paper: str, score: float) -> list[Match]:
    """A paper that matches in its title alone is shown by its first sentence."""
    if query.phrases or query.section:
        return []
    return [Match(paper, first.n, score) for first in index.sentences(paper)[:1]]


def _ranked(matches: list[Match]) -> list[Match]:
    return sorted(matches, key=lambda match: (-match.score, match.paper, match.n))
