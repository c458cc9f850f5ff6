"""The product on public data, and its headline figures where they are quick to measure."""

import re
from pathlib import Path

import pytest

from citance import FileError, Library, experiments
from citance.evaluation.claims import rationales_as_links
from citance.evaluation.stance_data import read_stance_topics
from citance.formats.papers import read_paper
from citance.retrieval.examples import relevance, task_of
from citance.retrieval.registry import build_scorer
from citance.retrieval.works import Catalogue
from citance.text.references import letters


@pytest.fixture(scope="module")
def papers(data, tmp_path_factory):
    with Library.open(tmp_path_factory.mktemp("real"), create=True) as library:
        folders = [data / "papers" / kind for kind in ("pdf", "jats", "text")]
        added = library.add(folders, (data / "scisumm").glob("T*-Set-201?"))
        assert (added.failures, len(library.papers())) == ((), 102)
        yield library


def test_a_sentence_of_a_pdf_is_found_with_its_page(papers):
    (hit,) = papers.search(
        '"more than 280M nodes"', paper="acl-N18-3011-literature-graph", section="abstract"
    )
    assert hit.page == 1
    assert hit.text.startswith(
        "The resulting literature graph consists of more than 280M nodes, representing papers,"
    )


def test_a_biomedical_citation_is_linked_and_weighed(papers):
    text = "Goal-directed therapy after major surgery reduces complications and shortens hospital stay [4]."
    assert "complications" in papers.link("PMC1414018", text)[0].text
    found = [(row.paper[:10], row.verdict) for row in papers.evidence(text, k=3)]
    assert found.count(("PMC1414018", "supports")) == 1  # it is in the library twice, as JATS and as text


def test_search_on_scifact(data):
    assert experiments.evaluate_search(data / "scifact", measures=["nDCG@10"], k=10)[0].value >= 0.68


def test_the_official_scorer_gives_the_published_figures(data):
    (score,) = experiments.evaluate_link(
        data / "scisumm/Test-Set-2018", runs=[data / "scisumm/winning-run-2020"]
    )
    assert (round(score.official_f1, 4), round(score.official_facet_f1, 4)) == (0.1716, 0.1992)


def test_linking_on_test_2018(data):
    (bm25,) = experiments.evaluate_link(data / "scisumm/Test-Set-2018", methods=["bm25"], k=3)
    (learned,) = experiments.evaluate_link(data / "scisumm/Test-Set-2018", methods=["learned"], k=2)
    assert bm25.f1 >= 0.155
    assert learned.f1 >= 0.20
    assert learned.official_f1 > 0.1716


def test_learned_is_no_worse_than_bm25_on_biomedical_abstracts(data):
    abstracts = rationales_as_links(data / "scifact", "dev")

    def found_first(method):
        scorer = build_scorer(method)
        return sum(
            relevance(p)[row, n]
            for p in abstracts
            for row, n in enumerate(scorer.score(*task_of(p)).argmax(axis=1))
        )

    assert found_first("learned") >= found_first("bm25")


def test_the_modular_stance_model(data):
    figures = experiments.evaluate_stance(data / "claim-stance", methods=["modular"])
    values = {(figure.method, figure.measure): figure.value for figure in figures}
    assert values["modular", "accuracy@1.0"] >= 0.63
    assert values["target identification", "exact"] >= 0.72


def test_a_table_that_a_spreadsheet_requoted_is_explained(data):
    with pytest.raises(FileError, match="wrapped in quotes"):
        read_stance_topics(data / "claim-stance/resaved-by-a-spreadsheet.csv", "test")


def test_each_citing_pair_is_matched_and_nothing_else(data):
    folder = data / "papers"
    pairs = [line.split("\t") for line in (folder / "citing_pairs.tsv").read_text().splitlines()[1:]]
    files = [
        *folder.glob("pdf/*"),
        *folder.glob("jats/*"),
        *folder.glob("tei/*"),
        folder / "latex/1911.02782/main.tex",
    ]
    documents = {path: read_paper(path) for path in files}
    catalogue = Catalogue(document.paper(path.name) for path, document in documents.items())

    def work(name):
        return re.sub(r"(\.tei)?\.\w+$", "", Path(name).name)

    found = {
        (work(path), work(p.id))
        for path, d in documents.items()
        for r in d.references
        if (p := catalogue.find(r))
    }
    assert found == {(work(citing), work(cited)) for citing, cited in pairs}


@pytest.mark.parametrize("stem", ["rsos-PMC4632522", "frontiers-fpsyg-05-01582", "plos-pone.0115884"])
def test_a_pdf_gives_the_sentences_of_its_jats(data, stem):
    pdf, jats = (read_paper(data / "papers" / name) for name in (f"pdf/{stem}.pdf", f"jats/{stem}.xml"))
    read = {letters(segment.text) for segment in pdf.segments}
    citing = {citation.n for citation in jats.citations}
    wanted = [
        letters(s.text) for s in jats.segments if s.n in citing and not re.search("Fig|Tab", s.section or "")
    ]
    assert sum(text in read for text in wanted) >= 0.85 * len(wanted) > 15
