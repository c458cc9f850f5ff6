"""The commands about citations: check and cited."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer
from rich.text import Text

from citance.cli.options import Format, FormatOption, LibraryOption, MethodOption, ModelOption, examples
from citance.cli.output import emit
from citance.cli.saving import SaveOption, saving
from citance.cli.views import line, quote
from citance.core.results import Check, CitedSentence
from citance.formats.report import (
    VERDICT_WORDS,
    absent_references,
    summary,
    uncited_references,
    unresolved_markers,
)
from citance.library import LINK_METHOD, Library

app = typer.Typer()

NO_CITATIONS = "No results: no citation and no reference list were found in the manuscript."
_COLOURS = {"contradicts": "red", "unclear": "yellow", "supports": "green"}


@app.command(
    epilog=examples("check draft.docx --report check.html", "check thesis/ --format csv > check.csv")
)
def check(
    manuscript: Annotated[
        Path, typer.Argument(metavar="MANUSCRIPT", help="Any file that add reads, or a LaTeX folder.")
    ],
    report: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write one HTML page to pass on.")
    ] = None,
    method: MethodOption = LINK_METHOD,
    model: ModelOption = None,
    save: SaveOption = False,
    library: LibraryOption = None,
    style: FormatOption = Format.TABLE,
) -> None:
    """Check each citation of a manuscript against the cited paper, the doubtful ones first.

    The manuscript is not added to the library.
    """
    with saving(save, library, manuscript.name) as keep, Library.open(library) as opened:
        keep(rows := opened.check(manuscript, method=method, model=model, report=report))
        emit(rows, style, show_checks, NO_CITATIONS)


@app.command(epilog=examples("cited lee2019"))
def cited(
    paper: Annotated[str, typer.Argument(metavar="PAPER", help="An id, a DOI or a part of a title.")],
    k: Annotated[int, typer.Option("-k", help="How many sentences each citation counts for.")] = 1,
    method: MethodOption = LINK_METHOD,
    library: LibraryOption = None,
    style: FormatOption = Format.TABLE,
) -> None:
    """Rank a paper's sentences by how often the library's other papers cite them."""
    with Library.open(library) as opened:
        emit(
            opened.cited(paper, k=k, method=method),
            style,
            show_cited,
            "No results: no paper in the library cites it.",
        )


def show_checks(rows: Sequence[Check]) -> None:
    for row in rows:
        if row.sentences:
            about = f"  {row.marker} → {row.paper}  (confidence {row.confidence:.2f}, {row.facet})"
            line(Text.assemble((VERDICT_WORDS[row.verdict], f"bold {_COLOURS[row.verdict]}"), about))
            line(f"“{row.clause}”" + (f" (p. {row.page})" if row.page else ""), "italic", indent=2)
            for sentence in row.sentences:
                quote(sentence)
            line()
    lists = {
        "Markers with no reference": [f"{row.cites} in: {row.sentence}" for row in unresolved_markers(rows)],
        "In the library, but not found cited": uncited_references(rows),
        "References not in the library": list(absent_references(rows)),
    }
    for heading, items in lists.items():
        if items:
            line(heading, "bold")
            for item in items:
                line(item, indent=2)
            line()
    line(summary(rows), "bold")


def show_cited(rows: Sequence[CitedSentence]) -> None:
    for facet in dict.fromkeys(row.facet for row in rows):
        line(str(facet).capitalize(), "bold underline")
        for row in (row for row in rows if row.facet == facet):
            line(Text.assemble((f"{row.citation_count}× ", "bold"), row.text, (f"  [{row.place}]", "cyan")))
            for citing in row.citations:
                quote(citing)
            line()
