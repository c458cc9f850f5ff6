"""A citation check as one HTML page that needs nothing else. Every text in it is escaped."""

from collections import Counter
from collections.abc import Iterator, Sequence
from html import escape
from pathlib import Path

from citance.core.results import Check
from citance.formats.files import writing
from citance.text.markers import strip_markers

VERDICT_WORDS = {"contradicts": "Doubtful", "unclear": "Unclear", "supports": "Supported"}

_HEAD = """<!doctype html><html lang="en"><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>
:root { color-scheme: light dark; --soft: #6b7280; }
body { font: 16px/1.55 system-ui, sans-serif; max-width: 62rem; margin: 2rem auto; padding: 0 1rem; }
h1 { font-size: 1.5rem; margin-bottom: 0; } h2 { font-size: 1.15rem; margin-top: 2.2rem; }
article { border-left: 4px solid var(--tone); margin: 1.3rem 0; padding-left: 1rem; break-inside: avoid; }
.contradicts { --tone: #d33; } .unclear { --tone: #b7791f; } .supports { --tone: #2f855a; }
article > header b { color: var(--tone); } small, .soft { color: var(--soft); }
.pair { display: grid; gap: 0 2rem; grid-template-columns: repeat(auto-fit, minmax(18rem, 1fr)); }
p, li { margin: .4rem 0; overflow-wrap: anywhere; }
@media (prefers-color-scheme: dark) { :root { --soft: #9ca3af; } }
</style>
"""


def summary(rows: Sequence[Check]) -> str:
    counts = Counter[str](row.verdict for row in rows if row.sentences)
    judged = ", ".join(f"{counts[verdict]} {word.lower()}" for verdict, word in VERDICT_WORDS.items())
    absent, unresolved = len(absent_references(rows)), len(unresolved_markers(rows))
    return f"Citations: {judged}. References not in the library: {absent}. Markers with no reference: {unresolved}."


def absent_references(rows: Sequence[Check]) -> Counter[str]:
    """With how often each is cited."""
    absent: Counter[str] = Counter()
    for row in rows:
        if row.paper is None and row.reference is not None:
            absent[row.reference] += bool(row.sentence)
    return absent


def uncited_references(rows: Sequence[Check]) -> list[str]:
    """Those that are in the library, but for which no citing sentence was found."""
    return [row.reference for row in rows if row.paper and row.reference and not row.sentence]


def unresolved_markers(rows: Sequence[Check]) -> list[Check]:
    return [row for row in rows if row.reference is None]


def write_report(rows: Sequence[Check], title: str, path: Path) -> None:
    with writing(path) as file:
        file.write(report_page(rows, title))


def report_page(rows: Sequence[Check], title: str) -> str:
    return "\n".join(_page(rows, escape(title)))


def _page(rows: Sequence[Check], title: str) -> Iterator[str]:
    yield f"{_HEAD}<title>Citation check: {title}</title><h1>{title}</h1><p>{summary(rows)}</p>"
    yield "<p class=soft>A model made these verdicts, and it errs both ways. Read the cited sentences before you act.</p>"
    if judged := [row for row in rows if row.sentences]:
        yield "<h2>Citations, the most doubtful first</h2>"
        yield from map(_citation, judged)
    if unresolved := unresolved_markers(rows):
        yield "<h2>Markers with no reference</h2><ul>"
        yield from (f"<li><b>{escape(row.cites)}</b> in: {escape(row.sentence)}</li>" for row in unresolved)
        yield "</ul>"
    if uncited := uncited_references(rows):
        yield "<h2>In the library, but not found cited</h2><ul>"
        yield from (f"<li>{escape(text)}</li>" for text in uncited)
        yield "</ul>"
    if absent := absent_references(rows):
        yield "<h2>References not in the library</h2><ul>"
        yield from (
            f"<li>{escape(text)} <small>(cited {count}×)</small></li>" for text, count in absent.items()
        )
        yield "</ul>"
    yield "</html>\n"


def _citation(row: Check) -> str:
    where = f"page {row.page}" if row.page else f"sentence {row.n}"
    is_whole = len(row.clause) >= len(strip_markers(row.sentence)) - 2
    clause = "" if is_whole else f": “{escape(row.clause)}”"
    quotes = "".join(f"<p>{escape(s.text)} <small>{escape(s.place)}</small></p>" for s in row.sentences)
    return (
        f'<article class="{row.verdict}"><header><b>{VERDICT_WORDS[row.verdict]}</b> '
        f"<small>confidence {row.confidence:.2f} · {row.facet}</small></header><div class=pair>"
        f"<div><p><small>The manuscript, {where}</small></p><p>{escape(row.sentence)}</p>"
        f"<p><small>Checked for {escape(row.marker)}{clause}</small></p></div>"
        f"<div><p><small>{escape(row.title or '')}</small></p>{quotes}</div></div></article>"
    )
