import json

import pytest

from citance import FileError
from citance.formats import files
from citance.formats.collection import read_collection
from citance.formats.papers import read_paper

JATS = """<?xml version="1.0"?>
<!DOCTYPE article PUBLIC "-//NLM//DTD JATS" "JATS.dtd" {subset}>
<article><front><article-meta><article-id pub-id-type="doi">10.1000/ABC</article-id>
<title-group><article-title>On <italic>naps</italic></article-title></title-group>
<contrib-group><contrib contrib-type="author"><name><surname>Author</surname><given-names>A.</given-names></name>
</contrib></contrib-group><pub-date><year>2020</year></pub-date><abstract><p>Naps help.</p></abstract>
</article-meta></front><body><sec><title>Methods</title><sec><title>Sleep</title><p>{text}</p></sec></sec></body>
<back><ref-list><ref><mixed-citation>A cited work.</mixed-citation></ref></ref-list></back></article>"""


def outline(document):
    return [(s.n, s.section, s.text) for s in document.segments]


def test_jats_is_told_from_its_content(write):
    text = (
        'It took 1&ndash;2 h<sup><xref ref-type="bibr">4</xref></sup>. '
        "<fig><label>Figure 1.</label><caption><p>A bed.</p></caption></fig>All slept."
    )
    paper = read_paper(write("paper.txt", JATS.format(subset="", text=text)))
    assert (paper.title, paper.authors, paper.year, paper.doi) == (
        "On naps",
        ("A. Author",),
        2020,
        "10.1000/abc",
    )
    assert outline(paper) == [
        (1, "Abstract", "Naps help."),
        (2, "Methods > Sleep", "It took 1–2 h⁴."),
        (3, "Methods > Sleep", "All slept."),
        (4, "Methods > Sleep > Figure 1", "A bed."),
    ]


def test_entities_are_never_read_from_outside_the_file(write):
    secret = write("secret.txt", "password")
    subset = f'[<!ENTITY out SYSTEM "{secret.as_uri()}"> <!ENTITY own "slept">]'
    paper = read_paper(write("a.xml", JATS.format(subset=subset, text="They &own; &out; well.")))
    assert paper.segments[-1].text == "They slept well."


def test_an_entity_bomb_is_refused(write):
    layers = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))
    with pytest.raises(FileError, match="XML is damaged"):
        read_paper(write("a.xml", JATS.format(subset=f'[<!ENTITY e0 "ha">{layers}]', text="&e10;")))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b" \n\n", "no sentence"),
        (bytes(range(256)) * 9, "binary"),
        (JATS[:400].format(subset=""), "cut short"),
        ('<PAPER><S sid="1">Cut', "cut short"),
        (JATS.format(subset="", text="<b>" * 300 + "</b>" * 300), "limit of 256"),
        ("<!DOCTYPE html><html><body>Sign in</body></html>", "web page"),
        ('<?xml version="1.0"?><svg/>', "unknown kind"),
    ],
)
def test_bad_files_name_their_cause(write, content, cause):
    with pytest.raises(FileError, match=rf"bad\.pdf: .*{cause}"):
        read_paper(write("bad.pdf", content))


def test_a_huge_file_is_refused_unread(write):
    path = write("huge.txt", "Words. " * 2000)
    with path.open("ab") as file:
        file.truncate(files.MAX_TEXT_BYTES + 1)
    with pytest.raises(FileError, match="limit of 128 MB"):
        read_paper(path)


def test_markdown(write):
    text = "# Naps\n\n## Results\n\nThey **slept**\nwell, see [the log](http://x).\n\n- One item\n- Two\n\n"
    text += "```\ncode\n```\n\n## References\n\nLee 2019."
    paper = read_paper(write("a.md", text))
    assert paper.title == "Naps"
    assert outline(paper) == [
        (1, "Results", "They slept well, see the log."),
        (2, "Results", "One item"),
        (3, "Results", "Two"),
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_text_in_any_common_encoding(write, encoding):
    paper = read_paper(write("a.txt", "TITLE: Café\r\n\r\nBODY.RESULTS:\r\nIt’s naïve.\r\n".encode(encoding)))
    assert (paper.title, outline(paper)) == ("Café", [(1, "Results", "It’s naïve.")])


def test_ill_formed_scisumm_keeps_its_numbers(write):
    content = (
        b'<PAPER><S sid="0">Title</S><ABSTRACT><S sid="">No id.</S></ABSTRACT>'
        b'<SECTION title="Intro"><S sid ="7" ssid="1">\x93A\x94 & b < c &amp;quot;d&amp;quot;</S></SECTION></PAPER>'
    )
    assert outline(read_paper(write("a.xml", content))) == [
        (0, None, "Title"),
        (8, "Abstract", "No id."),
        (7, "Intro", '“A” & b < c "d"'),
    ]


def test_collections_of_three_kinds_with_a_bad_line_and_an_empty_record(write, caplog):
    records = [
        {"doc_id": 4, "title": "T", "abstract": ["Zero. Still zero.", "", "Two."]},
        {"_id": "b", "title": "", "text": "One here. Two here."},
        {"id": "c", "contents": "Only one."},
        {"_id": "d", "text": ""},
    ]
    path = write("c.jsonl", "\n".join(map(json.dumps, records)) + '\n{"_id": \n' + "[" * 100_000)
    scifact, beir, pyserini, broken, deep = read_collection(path)
    assert (scifact.record, outline(scifact)) == ("4", [(0, None, "Zero. Still zero."), (2, None, "Two.")])
    assert [len(beir.segments), len(pyserini.segments)] == [2, 1]
    assert "line 5 is not valid JSON" in str(broken)
    assert "line 6 is nested too deeply" in str(deep)
    assert "skipped 1 record(s) without text (line 4)" in caplog.text
