"""Citations and references, in every reader."""

import gzip
import io
import json
import tarfile

import pytest

from builders import citations_of, docx_bytes, zipped
from citance import FileError
from citance.formats.papers import read_paper

NUMBERED = "\n\nReferences\n\n" + "\n".join(
    f"{n}. Lee A. Title {n} here. Journal. 2020." for n in range(1, 10)
)
BIB = r"""
@article{lee_19, author = {Lee, Ada and M{\"u}ller, Bo}, title = {{N}aps \& tea}, year = 2019, doi = {10.1000/X}}
@book{wu, author = {Wu, C. and Li, D. and Ng, E.}, title = "On sleep", date = {2020-01}}
@misc{unused, title = {Never cited}}
"""


def numbers_cited(write, text):
    return [
        title and int(title.split()[1])
        for _, title in citations_of(read_paper(write("a.txt", text + NUMBERED)))
    ]


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ("Naps help [3-6, 9] and heal [12].", [3, 4, 5, 6, 9, None]),
        ("Naps help [1]–[3], as Lee et al. [4] say.", [1, 2, 3, 4]),
        ("We (1) slept and (2) woke, as advised [5].", [5]),
        ("Naps help (2, 3) and heal (4).", [2, 3, 4]),
        ("Naps help.²˒³ Tea⁵⁻⁷ does too, as Lee et al.⁸ say.", [2, 3, 5, 6, 7, 8]),
        ("We put 10⁶ cells and ¹⁴C on 3 cm² (r² = 0.5, 2 s⁻¹), as usual.⁴", [4]),
    ],
)
def test_numbered_citations(write, text, numbers):
    assert numbers_cited(write, text) == numbers


def test_author_year_citations(write):
    text = """Lee (2019b) and Müller et al. (2020) disagree (see Lee, 2019a, b; Lee and Wu 2019; Ng, 2001).

References

Lee, A. (2019a). First study. Sleep.
Lee, A. (2019b). Second study. Sleep.
Lee, A., & Wu, B. (2019). Joint study. Sleep.
Muller, B., Wu, B., & Li, C. (2020). Team study. Sleep.
"""
    paper = read_paper(write("a.txt", text))
    titles = ["Second study", "Team study", "First study", "Second study", "Joint study", None]
    assert [title for _, title in citations_of(paper)] == titles
    assert paper.citations[-1].called == "Ng 2001"


def test_jats_fills_in_a_range_between_two_links(write):
    references = "".join(
        f'<ref id="r{n}"><label>{n}</label><mixed-citation>Lee A. Title {n} here. 2020.</mixed-citation></ref>'
        for n in (1, 2, 3)
    )
    links = '<xref ref-type="bibr" rid="r1">1</xref>–<xref ref-type="bibr" rid="r3">3</xref>'
    article = f"<article><body><p>Naps help.<sup>{links}</sup> Tea is hot.</p></body><back>{references}</back></article>"
    paper = read_paper(write("a.xml", article))
    assert citations_of(paper) == [("¹⁻³", f"Title {n} here") for n in (1, 2, 3)]
    assert paper.segments[1].text == "Tea is hot."


def test_tei(write):
    tei = """<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><fileDesc><titleStmt><title>Naps</title></titleStmt>
    </fileDesc></teiHeader><text><body><div><head n="1">Intro</head><p>They help <ref type="bibr" target="#b0">(Lee,
    2019)</ref>.</p></div></body><back><listBibl><biblStruct xml:id="b0"><analytic><title>On sleep</title></analytic>
    </biblStruct></listBibl></back></text></TEI>"""
    paper = read_paper(write("a.xml", tei))
    assert (paper.title, paper.segments[0].section, citations_of(paper)) == (
        "Naps",
        "Intro",
        [("(Lee, 2019)", "On sleep")],
    )


def test_markdown_with_keys(write):
    write("refs.bib", BIB)
    paper = read_paper(
        write("a.md", "Naps help [see @lee_19, p. 3; @wu]. @wu agrees [@lost]. Ask me@example.org.")
    )
    group = "(Lee and Müller, 2019; Wu et al., 2020)"
    assert citations_of(paper) == [
        (group, "Naps & tea"),
        (group, "On sleep"),
        ("Wu et al. (2020)", "On sleep"),
        ("[@lost]", None),
    ]
    assert [reference.doi for reference in paper.references] == ["10.1000/x", None]


LATEX = {
    "main.tex": r"""\documentclass{article}\newcommand{\nap}{siesta\xspace}\title{On \emph{naps}}\addbibresource{refs.bib}
\begin{document}\maketitle\section{Intro}\label{s}
A \nap helps 5\% of us~\parencite[p.~3]{lee_19}. % \cite{unused}
\input{parts/more}\input{../secret}\input{main}\end{document}""",
    "parts/more.tex": r"\citet{wu} agree.\begin{table}a & b\caption{Rooms used.}\end{table}",
    "refs.bib": BIB,
}


def tarred(files):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        for name, text in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(text.encode())
            archive.addfile(member, io.BytesIO(text.encode()))
    return buffer.getvalue()


@pytest.mark.parametrize("pack", [None, tarred, zipped])
def test_latex_as_a_folder_or_an_archive_stays_inside_itself(write, tmp_path, pack):
    write("secret.tex", "The secret is out.")
    for name, text in {} if pack else LATEX.items():
        write(f"project/{name}", text)
    path = (
        write("project/archive", pack(LATEX | {"../../escaped.tex": "x"}))
        if pack
        else tmp_path / "project/main.tex"
    )
    before = set(tmp_path.parent.rglob("escaped*"))
    paper = read_paper(path)
    assert paper.title == "On naps"
    assert [(s.section, s.text) for s in paper.segments] == [
        ("Intro", "A siesta helps 5% of us (Lee and Müller, 2019)."),
        ("Intro", "Wu et al. (2020) agree."),
        ("Caption", "Rooms used."),
    ]
    assert [title for _, title in citations_of(paper)] == ["Naps & tea", "On sleep"]
    assert set(tmp_path.parent.rglob("escaped*")) == before


def test_a_link_out_of_the_folder_is_not_followed(write, tmp_path):
    main = write(
        "project/main.tex", r"\documentclass{article}\begin{document}Naps help. \input{link}\end{document}"
    )
    (tmp_path / "project/link.tex").symlink_to(write("secret.tex", "The secret is out."))
    assert [segment.text for segment in read_paper(main).segments] == ["Naps help."]


@pytest.mark.parametrize(
    "bbl",
    [
        r"\bibitem[{Lee(2019)}]{k} Ada Lee. 2019. \newblock On sleep. \newblock Journal.",
        r"\entry{k}{article}{}\name{author}{1}{}{{{family={Lee},}}}\field{title}{On sleep}\field{year}{2019}\endentry",
    ],
)
def test_latex_with_a_compiled_bibliography(write, bbl):
    write("a.bbl", bbl)
    paper = read_paper(
        write("a.tex", r"\documentclass{article}\begin{document}Naps help \cite{k}.\end{document}")
    )
    assert citations_of(paper) == [("(Lee, 2019)", "On sleep")]


def test_includes_that_multiply_and_archives_that_explode_are_refused(write):
    files = {f"f{n}.tex": rf"\input{{f{n + 1}}}" * 9 for n in range(9)} | {
        "main.tex": r"\documentclass{a}\input{f0}"
    }
    with pytest.raises(FileError, match="multiply without end"):
        read_paper(write("a.zip", zipped(files)))
    with pytest.raises(FileError, match="unpacks to over the limit"):
        read_paper(write("a.gz", gzip.compress(bytes(1 << 20)) * 130))


def run(text, properties=""):
    return f"<w:r><w:rPr>{properties}</w:rPr><w:t>{text}</w:t></w:r>"


def zotero(title, shown):
    item = {
        "citationItems": [
            {"itemData": {"title": title, "author": [{"family": "Lee"}], "issued": {"date-parts": [[2019]]}}}
        ]
    }
    begin, separate, end = (
        f'<w:r><w:fldChar w:fldCharType="{step}"/></w:r>' for step in ("begin", "separate", "end")
    )
    instruction = f"<w:r><w:instrText>ADDIN ZOTERO_ITEM CSL_CITATION {json.dumps(item)}</w:instrText></w:r>"
    return f"{begin}{instruction}{separate}{run(shown)}{end}"


def test_docx_with_zotero_fields_in_the_text_and_in_a_footnote(write):
    body = f'<w:p><w:pPr><w:pStyle w:val="Title"/></w:pPr>{run("My draft")}</w:p><w:p>{run("Naps help ")}'
    body += f"<w:del>{run('never ')}</w:del>{zotero('On sleep', '(Lee 2019)')}{run('. Tea is hot.')}"
    body += f'<w:r><w:footnoteReference w:id="2"/></w:r>{run(" It rains.")}</w:p>'
    note = f'<w:footnote w:id="2"><w:p>{zotero("On tea", "Lee, On Tea.")}</w:p></w:footnote>'
    paper = read_paper(write("a.docx", docx_bytes(body, note)))
    assert (paper.title, [s.text for s in paper.segments]) == (
        "My draft",
        ["Naps help (Lee 2019).", "Tea is hot.²", "It rains."],
    )
    assert citations_of(paper) == [("(Lee 2019)", "On sleep"), ("²", "On tea")]


def test_docx_with_typed_superscripts(write):
    body = "<w:p>" + run("Naps help.") + run("1", '<w:vertAlign w:val="superscript"/>') + "</w:p>"
    body += f"<w:p>{run('References', '<w:b/>')}</w:p><w:p>{run('1. Lee A. On sleep. Journal. 2019.')}</w:p>"
    assert citations_of(read_paper(write("a.docx", docx_bytes(body)))) == [("¹", "On sleep")]
