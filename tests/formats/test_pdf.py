import pytest

from builders import citations_of, column, pdf_bytes
from citance import FileError
from citance.formats.papers import read_paper
from citance.formats.pdf import reader

ONE_LINE = [(72, 100, "Naps help the memory of most people.")]


def texts(path):
    return [segment.text for segment in read_paper(path).segments]


def test_sentences_keep_their_page_and_run_on_past_furniture(write):
    def page(number, *body):
        return [(72, 30, "Journal of Naps", 8, ""), *body, (300, 800, str(number), 8, "")]

    first = page(
        1,
        (72, 80, "A study of naps at work", 18, "B"),
        (72, 130, "Methods", 12, "B"),
        *column(
            72,
            150,
            "We asked many people to sleep after lunch. Their mem-",
            "ory was tested in the evening and again after a",
        ),
        (72, 700, "Figure 1: The room in which all of the people slept.", 8, ""),
    )
    second = page(
        2,
        *column(
            72,
            80,
            "week had passed since the first test. Most of them",
            "were glad to take part in the study again.",
        ),
    )
    paper = read_paper(write("a.pdf", pdf_bytes(first, second)))
    assert paper.title == "A study of naps at work"
    assert [(s.page, s.section, s.text) for s in paper.segments] == [
        (1, "Methods", "We asked many people to sleep after lunch."),
        (
            1,
            "Methods",
            "Their memory was tested in the evening and again after a week had passed since the first test.",
        ),
        (2, "Methods", "Most of them were glad to take part in the study again."),
        (1, "Methods > Figure 1", "Figure 1: The room in which all of the people slept."),
    ]


def test_columns_drawn_row_by_row_are_read_in_order(write):
    left = column(50, 100, "The left column starts the story and", "goes on for a few lines, until it is")
    right = column(320, 100, "taken up by the right column, which", "brings the whole story to its end.")
    page = [line for pair in zip(right, left, strict=True) for line in pair[::-1]]
    assert texts(write("a.pdf", pdf_bytes(page))) == [" ".join(line[2] for line in left + right)]


def test_line_numbers_are_dropped(write):
    lines = [f"and line {word} of the draft goes on in the same way" for word in "abcdefgh"]
    numbers = column(40, 100, *map(str, range(11, 19)))
    page = [item for pair in zip(numbers, column(72, 100, *lines), strict=True) for item in pair]
    assert texts(write("a.pdf", pdf_bytes(page))) == [" ".join(lines)]


def test_ligatures_surrogates_and_controls_are_stored_clean(write):
    mapping = b"begincmap 1 begincodespacerange <00> <FF> endcodespacerange "
    mapping += b"3 beginbfchar <31> <FB03> <32> <D800> <33> <0007> endbfchar endcmap"
    text = b"BT /F 12 Tf 72 700 Td (An e1cient na2p hel3ps.) Tj ET"
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        b"<</Type/Pages/Kids[3 0 R]/Count 1>>",
        b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 5 0 R/Resources<</Font<</F 4 0 R>>>>>>",
        b"<</Type/Font/Subtype/Type1/BaseFont/Helvetica/ToUnicode 6 0 R>>",
        *(b"<</Length %d>>stream\n%s\nendstream" % (len(stream), stream) for stream in (text, mapping)),
    ]
    body = b"".join(b"%d 0 obj\n%s\nendobj\n" % item for item in enumerate(objects, start=1))
    path = write("a.pdf", b"%PDF-1.4\n" + body + b"trailer<</Root 1 0 R>>\n%%EOF")
    assert texts(path) == ["An efficient nap helps."]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (pdf_bytes(ONE_LINE)[:-200], "cut short. Download it again"),
        (b"%PDF-1.7\nnothing\n%%EOF", "damaged"),
        (pdf_bytes(ONE_LINE, password="secret"), "encrypted.*qpdf"),
        (pdf_bytes([], []), "only images.*ocrmypdf"),
    ],
    ids=["truncated", "damaged", "encrypted", "scan"],
)
def test_unreadable_pdfs_give_cause_and_remedy(write, content, message):
    with pytest.raises(FileError, match=rf"bad\.pdf: .*{message}"):
        read_paper(write("bad.pdf", content))


def test_too_many_pages_are_refused(write, monkeypatch):
    monkeypatch.setattr(reader, "MAX_PAGES", 2)
    with pytest.raises(FileError, match="3 pages are over the limit of 2"):
        read_paper(write("long.pdf", pdf_bytes(ONE_LINE, ONE_LINE, ONE_LINE)))


def test_front_matter_raised_citations_references_and_boxes(write):
    page = [
        (72, 80, "A study of naps at work", 18, "B"),
        (72, 105, "Ada Lee and Bo van Dam", 11, ""),
        (72, 125, "Published 2021. doi:10.1000/naps.1", 8, ""),
        (72, 200, "Short naps are known to help the memory of workers."),
        (308.5, 196, "1,2", 6, ""),
        (72, 212, "Each of the rooms in the study had an area of 9 m"),
        (293, 208, "2", 6, ""),
        (72, 300, "References", 12, "B"),
        *column(
            72,
            320,
            "1. Wu A. Sleep and the memory of nurses. Sleep. 2019.",
            "2. Li B. Naps on the night",
            "shift. Work. 2020.",
        ),
    ]
    paper = read_paper(write("a.pdf", pdf_bytes(page)))
    assert (paper.authors, paper.year, paper.doi) == (("Ada Lee", "Bo van Dam"), 2021, "10.1000/naps.1")
    assert citations_of(paper) == [
        ("¹˒²", "Sleep and the memory of nurses"),
        ("¹˒²", "Naps on the night shift"),
    ]
    (box,) = paper.segments[-2].boxes
    assert (box.page, box.left, box.top < 200 < box.bottom, 300 < box.right < 325) == (1, 72, True, True)
