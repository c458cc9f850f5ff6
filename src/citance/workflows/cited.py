"""Which of a paper's sentences the library's other papers cite."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from citance.core.records import Paper, Query, Sentence
from citance.core.results import CitedSentence, Link
from citance.indexing.protocol import Index
from citance.retrieval.counts import paper_pool
from citance.retrieval.works import Catalogue, distinct_works, same_work
from citance.text.markers import covered_clause, marker_at
from citance.workflows.link import Linker


def citances_of(index: Index, paper: Paper) -> list[tuple[Sentence, str]]:
    """Each sentence that cites the paper, with the clause that does. A work in two formats counts once."""
    papers = {other.id: other for other in index.papers()}
    catalogue, own = Catalogue(papers.values()), Catalogue(p for p in papers.values() if same_work(p, paper))
    positions: defaultdict[str, set[int]] = defaultdict(set)
    for citing, position, reference in index.references():
        # The small catalogue is a quick first test; the whole one knows if another paper fits better.
        if (
            citing in papers
            and own.find(reference)
            and (found := catalogue.find(reference))
            and same_work(found, paper)
        ):
            positions[citing].add(position)
    cites = {
        name: [c for c in index.citations(name) if c.reference in wanted]
        for name, wanted in positions.items()
    }
    citances: dict[Sentence, str] = {}
    for work in distinct_works(
        papers[name] for name in cites if cites[name] and not same_work(papers[name], paper)
    ):
        sentences = {sentence.n: sentence for sentence in index.sentences(work.id)}
        for citation in cites[work.id]:
            if sentence := sentences.get(citation.n):
                marker = marker_at(sentence.text, citation.start, citation.end)
                citances.setdefault(sentence, covered_clause(sentence.text, marker))
    return list(citances.items())


def cited_sentences(index: Index, paper: Paper, linker: Linker) -> Iterator[CitedSentence]:
    """The most cited first. Each has the facet that most of its citations have."""
    if not (citances := citances_of(index, paper)):
        return
    linked = linker.link(
        [Query(clause) for _, clause in citances], paper_pool(paper, index.sentences(paper.id))
    )
    by_sentence: defaultdict[int, list[tuple[Link, Sentence]]] = defaultdict(list)
    for (citing, _), links in zip(citances, linked, strict=True):
        for link in links:
            by_sentence[link.n].append((link, citing))
    for pairs in sorted(by_sentence.values(), key=lambda pairs: (-len(pairs), pairs[0][0].n)):
        facet = Counter(link.facet for link, _ in pairs).most_common(1)[0][0]
        citations = tuple(citing for _, citing in pairs)
        yield CitedSentence(**pairs[0][0].fields(), citations=citations, facet=facet, method=linker.method)
