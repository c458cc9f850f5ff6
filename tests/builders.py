"""Small inputs that several test files make."""

import io
import json
import random
import zipfile

from fpdf import FPDF

from citance.core.labels import LabelledCitance, LabelledPaper
from citance.core.records import Document, Query, Segment
from citance.retrieval.counts import paper_pool


def pdf_bytes(*pages, password=None):
    """A page is a list of (x, y, text) or (x, y, text, size, style), in points from the top left."""
    pdf = FPDF(unit="pt")
    if password:
        pdf.set_encryption(owner_password=password, user_password=password)
    for page in pages:
        pdf.add_page()
        pdf.rect(1, 1, 2, 2)
        for x, y, text, *font in page:
            size, style = font or (10, "")
            pdf.set_font("helvetica", style, size)
            pdf.text(x, y, text)
    return bytes(pdf.output())


def column(x, y, *lines):
    return [(x, y + 12 * row, line) for row, line in enumerate(lines)]


def document(*texts, title="A title", section=None):
    return Document(title, tuple(Segment(n, text, section) for n, text in enumerate(texts, start=1)))


def pool_of(*texts, title="A title"):
    paper = document(*texts, title=title)
    return paper_pool(paper.paper("p"), paper.sentences("p"))


def labelled_papers():
    """Three papers of random words. Each citance repeats most of the one sentence that it cites."""
    rng, papers = random.Random(0), []
    vocabulary = ["".join(rng.choices("bdfgklmnprtv", k=6)) for _ in range(2000)]
    for name in ("P1", "P2", "P3"):
        paper = document(*(" ".join(rng.sample(vocabulary, 10)) for _ in range(40)))
        citances = [
            LabelledCitance(Query(s.text[:50], f"{name}:{s.n}", name), (frozenset({s.n}),))
            for s in rng.sample(paper.segments[:25], 6)
        ]
        papers.append(LabelledPaper(paper.paper(name), paper.sentences(name), citances))
    return papers


def random_collection(papers):
    """JSON Lines of short papers over the words w0 to w59."""
    rng, words = random.Random(0), [f"w{n}" for n in range(60)]
    abstracts = (
        [" ".join(rng.choices(words, k=rng.randint(2, 12))) for _ in range(rng.randint(1, 9))]
        for _ in range(papers)
    )
    return "\n".join(json.dumps({"doc_id": n, "abstract": abstract}) for n, abstract in enumerate(abstracts))


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content)
    return buffer.getvalue()


def docx_bytes(body, footnotes=""):
    namespace = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
    return zipped(
        {
            "word/document.xml": f"<w:document {namespace}><w:body>{body}</w:body></w:document>",
            "word/footnotes.xml": f"<w:footnotes {namespace}>{footnotes}</w:footnotes>",
        }
    )


def citations_of(paper):
    """Each citation's marker, with its reference's title."""
    texts = {segment.n: segment.text for segment in paper.segments}
    return [
        (texts[c.n][c.start : c.end], None if c.reference is None else paper.references[c.reference].title)
        for c in paper.citations
    ]
