import json

import pytest

from builders import pdf_bytes


@pytest.fixture
def draft(sample):
    return sample.with_name("manuscript") / "draft.md"


def test_the_doubtful_citation_comes_first_and_nothing_is_dropped(naps, draft, write):
    text = (
        draft.read_text().replace("adults [3]", "adults [3, 9]") + "4. Nobody A. Never cited at all. 2020.\n"
    )
    rows = naps.check(write("draft.md", text))
    assert [(row.cites, row.paper, row.verdict, row.reference is None) for row in rows] == [
        ("2", "nap-replication", "contradicts", False),
        ("1", "nap-trial", "supports", False),
        ("3", None, "not-in-library", False),
        ("9", None, "not-in-library", True),
        ("", None, "not-in-library", False),
    ]
    assert rows[0].sentences[0].text == "An afternoon nap did not improve memory for word pairs."
    assert len(naps.papers()) == 4


def test_the_report_is_one_page_in_which_text_stays_text(cli, sample_folder, draft, write, tmp_path):
    manuscript = write(
        "draft.md", draft.read_text().replace("Should", "<script>").replace("large", "<img src=x>")
    )
    report = tmp_path / "check.html"
    outcome = cli("check", manuscript, "--report", report, "--library", sample_folder, "--format", "jsonl")
    keys = {"sentence", "marker", "reference", "paper", "verdict", "confidence", "facet", "sentences"}
    assert keys <= outcome.rows[0].keys()
    page = report.read_text()
    assert all(
        part in page
        for part in ("&lt;script&gt;", "&lt;img src=x&gt;", "did not improve", "Coffee and the depth")
    )
    assert not any(part in page for part in ("<script", "<img", "<link"))
    assert cli("check", manuscript, "--report", manuscript, "--library", sample_folder).code == 2


@pytest.mark.parametrize("order", [1, -1])
def test_cited_counts_a_work_once_whichever_was_added_first(library, sample, draft, write, order):
    library.add([draft, write("copy.txt", draft.read_text() + "\n"), sample][::order])
    (row,) = library.cited("nap-trial")
    assert (row.n, row.citation_count) == (3, 1)
    assert row.citations[0].text.startswith("In a randomised trial")
    assert library.cited("nap-survey") == []


EXPORTS = {
    "x.bib": "@article{k,\n title={Naps},\n author={Lee, Ada},\n year={2019},\n doi={10.1000/n},\n"
    " file={Snapshot:files/1/a.html:text/html;Full Text PDF:files/1/a b.pdf:application/pdf}}\n@book{j, title={No file}}",
    "x.ris": "TY  - JOUR\r\nTI  - Naps\r\nAU  - Lee, Ada\r\nPY  - 2019\r\n"
    "DO  - 10.1000/n\r\nL1  - files/1/a b.pdf\r\nER  - \r\n",
    "x.json": json.dumps(
        [
            {
                "title": "Naps",
                "author": [{"family": "Lee", "given": "Ada"}],
                "issued": {"date-parts": [["2019"]]},
            }
            | {"DOI": "10.1000/n", "file": "files/1/a b.pdf"}
        ]
    ),
}


@pytest.mark.parametrize("name", EXPORTS)
@pytest.mark.parametrize("added_before", [False, True])
def test_an_export_adds_its_pdfs_with_their_metadata(library, write, name, added_before):
    pdf = write("export/files/1/a b.pdf", pdf_bytes([(72, 100, "Naps help the memory of most people.")]))
    library.add([pdf] * added_before)
    export = write(f"export/{name}", EXPORTS[name])
    assert [row.status for row in library.add(export.parent)] == ["updated" if added_before else "added"]
    (paper,) = library.papers()
    assert (paper.id, paper.title, paper.authors, paper.year, paper.doi) == (
        "a-b",
        "Naps",
        ("Ada Lee",),
        2019,
        "10.1000/n",
    )
    assert [row.status for row in library.add(export, pdf)] == ["unchanged"]


def test_a_latex_folder_is_one_paper_that_changes_with_its_parts(library, write):
    main = write(
        "p/thesis.tex",
        r"\documentclass{a}\begin{document}\input{one}\includegraphics{figs/plot}\end{document}",
    )
    write("p/figs/plot.png", bytes(range(256)))
    for text, status in (("Cats purr.", "added"), ("Cats purr.", "unchanged"), ("Dogs bark.", "updated")):
        write("p/one.tex", text)
        assert [(row.paper, row.status) for row in library.add(main.parent)] == [("thesis", status)]
