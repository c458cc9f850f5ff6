"""Measure how well PDFs are read, and how well references are matched.

    python indexing/reading.py PAPERS [--misses]

PAPERS has pdf/, jats/ and other folders of papers, where files with one stem are one paper, and
citing_pairs.tsv, which says who cites whom (docs/evaluation.md).
"""

import csv
import re
import sys
import tempfile
from collections import Counter
from contextlib import closing
from difflib import SequenceMatcher
from pathlib import Path

from citance import Library
from citance.core.records import Document, Segment
from citance.evaluation.reports import markdown_table
from citance.evaluation.tally import Tally, total
from citance.formats.markup import parse_xml
from citance.formats.papers import read_paper
from citance.indexing.engines import open_index
from citance.retrieval.works import Catalogue, same_work
from citance.text.references import folded

SHOW_MISSES = "--misses" in sys.argv


def only_letters(text: str) -> str:
    return re.sub("[^a-z]", "", folded(text))


def body_sentences(path: Path, jats: Document) -> list[Segment]:
    """Those of <body>, less captions and tables."""
    body = parse_xml(path).findall("body")[0]
    for element in list(
        body.iter("fig", "fig-group", "table-wrap", "supplementary-material", "disp-formula", "tex-math")
    ):
        element.clear(keep_tail=True)  # type: ignore[call-arg]
    text = only_letters("".join(map(str, body.itertext())))
    return [
        s
        for s in jats.segments
        if only_letters(s.text) in text and not (s.section or "").startswith("Abstract")
    ]


def cited_pairs(pdf: Document, jats: Document, body: list[Segment]) -> tuple[set[object], set[object]]:
    """(sentence, reference) pairs of the JATS body, and the PDF's in the same terms.

    A PDF sentence stands for the JATS sentence that is most like it, and likewise a reference. A citation in a
    sentence like none is wrong; one in a caption or the abstract is left out on both sides.
    """

    def nearest(text: str, others: dict[int, str]) -> int | None:
        words = set(re.findall(r"\w+", folded(text)))
        likely = sorted(others, key=lambda n: -len(words & set(re.findall(r"\w+", folded(others[n])))))[:3]
        ratios = {
            n: SequenceMatcher(None, only_letters(text), only_letters(others[n]), False).ratio()
            for n in likely
        }
        return max(ratios, key=ratios.__getitem__) if max(ratios.values(), default=0) > 0.5 else None

    in_body, printed = {s.n for s in body}, {s.n: s.text for s in pdf.segments}
    entries = {position: reference.text for position, reference in enumerate(jats.references)}
    references = [nearest(reference.text, entries) for reference in pdf.references]
    sentences = {
        n: nearest(printed[n], {s.n: s.text for s in jats.segments}) for n in {c.n for c in pdf.citations}
    }
    found: set[object] = {
        (sentences[c.n] or -c.n, references[c.reference])
        for c in pdf.citations
        if c.reference is not None and (sentences[c.n] is None or sentences[c.n] in in_body)
    }
    return {(c.n, c.reference) for c in jats.citations if c.n in in_body and c.reference is not None}, found


def compare_formats(folder: Path) -> None:
    rows, tallies, counts = [], [], Counter[str]()
    for path in sorted(folder.glob("pdf/*.pdf")):
        if not (twin := folder / "jats" / f"{path.stem}.xml").exists():
            continue
        pdf, jats = read_paper(path), read_paper(twin)
        body, read = body_sentences(twin, jats), {only_letters(s.text) for s in pdf.segments}
        long = [s.text for s in body if len(s.text.split()) >= 8]
        missed = [text for text in long if only_letters(text) not in read]
        gold, found = cited_pairs(pdf, jats, body)
        tallies.append(tally := Tally.of(gold, found))
        counts.update(long=len(long), missed=len(missed))
        rows.append(
            [path.stem, len(long), 1 - len(missed) / len(long), len(gold), tally.recall, tally.precision]
        )
        if SHOW_MISSES:
            print(
                path.stem,
                *missed,
                f"not found: {gold - found}",
                f"not in the JATS: {found - gold}",
                sep="\n  ",
            )
    overall = total(tallies)
    rows.append(
        [
            "all",
            counts["long"],
            1 - counts["missed"] / counts["long"],
            overall.hits + overall.misses,
            overall.recall,
            overall.precision,
        ]
    )
    print(markdown_table(("paper", "sentences", "read whole", "citations", "recall", "precision"), rows))


def match_references(folder: Path) -> None:
    """With every paper in one library, which does each file's reference list match?"""
    with (folder / "citing_pairs.tsv").open() as file:
        expected = [
            (folder / row["citing"], folder / row["cited"]) for row in csv.DictReader(file, delimiter="\t")
        ]
    with tempfile.TemporaryDirectory() as location:
        with Library.open(location, create=True) as library:
            files = {
                Path(row.path): library.paper(row.paper)
                for row in library.add(folder.glob("*/"))
                if row.paper
            }
            found = sum(
                any(
                    row.paper and same_work(library.paper(row.paper), files[cited])
                    for row in library.check(citing)
                )
                for citing, cited in expected
            )
        with closing(open_index(location)) as index:
            catalogue, by_id = (
                Catalogue(index.papers()),
                index.get_papers(paper.id for paper in files.values()),
            )
            matches = [
                (by_id[name], ref, paper)
                for name, _, ref in index.references()
                if (paper := catalogue.find(ref))
            ]
    print(
        f"check found {found} of {len(expected)} citing pairs."
        f" {len(matches)} references matched a paper; outside those pairs:"
    )
    for citing, reference, paper in matches:
        if not any(same_work(citing, files[a]) and same_work(paper, files[b]) for a, b in expected):
            print(f"  {citing.id} -> {paper.id} ({paper.title[:60]}): {reference.text[:200]}")


if __name__ == "__main__":
    compare_formats(Path(sys.argv[1]))
    if not SHOW_MISSES:
        match_references(Path(sys.argv[1]))
