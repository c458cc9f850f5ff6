"""Seeded mutations of sound files: each is read, or refused with a FileError. A hang would stop the suite."""

import random
from contextlib import suppress

import pytest

from builders import column, docx_bytes, pdf_bytes
from citance import FileError, read_queries
from citance.formats.bibliography import attached_pdf, read_bibliography
from citance.formats.papers import read_paper
from citance.formats.trec import read_qrels
from citance.workflows.check import claim_made

SEEDS = {
    "a.md": "---\ntitle: T\n---\n# H\n\nNaps *help* [1-2] (Lee et al., 2019a) [@k].² Tea."
    "\n\n# References\n\n1. Lee A. On it. 2019.",
    "a.tex": r"\documentclass{a}\def\x{y}\title{T}\begin{document}\section{S}Naps $x^2$ \x \citep[a]{k}\footnote{N.}."
    r"\begin{figure}\caption{C}\end{figure}\bibitem[Lee(2019)]{k} Lee. \newblock On it. \newblock 2019\end{document}",
    "a.xml": '<article><body><sec><title>S</title><p>Naps help<sup><xref ref-type="bibr" rid="r">1</xref></sup>.</p></sec>'
    '</body><back><ref id="r"><label>1</label><c><article-title>T</article-title></c></ref></back></article>',
    "b.xml": '<PAPER><S sid="0">Title</S><SECTION title="S"><S sid="1">Naps help.</S></SECTION></PAPER>',
    "c.xml": '<TEI><text><div><head n="1">S</head><p>Naps <ref type="bibr" target="#b">[1]</ref>.</p></div></text></TEI>',
    "a.docx": docx_bytes("<w:p><w:r><w:t>Naps help [1].</w:t></w:r></w:p>"),
    "a.pdf": pdf_bytes(column(72, 100, "Naps help the memory of most peo-", "ple [1], or so it is said.")),
    "a.bib": '@article{k, author={Lee, A and {B}}, title="T", year=2019, file={PDF:a.pdf:application/pdf}}',
    "a.ris": "TY  - JOUR\nAU  - Lee, A\nTI  - T\nL1  - file:///a.pdf\nER  - \n",
    "a.json": '[{"id": 1, "author": [{"family": "Lee"}], "issued": {"date-parts": [[2019]]}, "file": "a.pdf"}]',
    "a.csv": 'id,text\n1,"naps, tea"\n',
    "a.qrels": "1 0 d 1\n",
}
PIECES = [
    *(c.encode() for c in "{}[]()\\$%@\"',;<>&\n\r\0-²\U000f0000\U000f0002\U000f0003"),
    b"\xff",
    b"null",
    b"9" * 30,
]


def mutated(rng, data):
    for _ in range(rng.randint(1, 3)):
        at, length = rng.randrange(len(data) + 1), rng.randint(0, 12)
        insert = rng.choice([b"", rng.choice(PIECES), rng.choice(PIECES) * 300, data[at : at + length] * 40])
        data = data[:at] + insert + data[at + rng.choice([0, length]) :]
    return data


def read(path):
    if path.suffix in (".bib", ".ris", ".json"):
        return [attached_pdf(path, entry) for entry in read_bibliography(path)]
    if path.suffix in (".csv", ".qrels"):
        return (read_queries if path.suffix == ".csv" else read_qrels)(path)
    paper = read_paper(path)
    for citation in paper.citations:
        segment = next(segment for segment in paper.segments if segment.n == citation.n)
        assert 0 <= citation.start <= citation.end <= len(segment.text)
        claim_made(segment, citation)
    return paper.segments


@pytest.mark.parametrize("name", SEEDS)
def test_no_mutation_crashes_a_reader(write, name):
    rng, seed = random.Random(name), SEEDS[name].encode() if isinstance(SEEDS[name], str) else SEEDS[name]
    assert read(write(name, seed))
    for _ in range(250):
        with suppress(FileError):
            read(write(name, mutated(rng, seed)))
