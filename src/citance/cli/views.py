"""Results laid out for a person. Everything passes as `Text`, so a paper's words are never markup."""

import os
import sys
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import TYPE_CHECKING, Any

from rich.cells import cell_len
from rich.padding import Padding
from rich.text import Text

from citance.core.records import Paper, Sentence
from citance.core.results import Addition, Evidence, Hit, Link, Results
from citance.text.cleaning import clean

if TYPE_CHECKING:
    from rich.console import Console

    from citance.evaluation.linking import LinkScore

_LISTED_ADDITIONS = 100
_VERDICTS = {
    "supports": ("For", "green"),
    "contradicts": ("Against", "red"),
    "unclear": ("Unclear", "yellow"),
}


def line(text: str | Text = "", style: str = "", indent: int = 0) -> None:
    text = Text(clean(text), style) if isinstance(text, str) else text
    if (console := _terminal()) is not None:
        console.print(Padding(text, (0, 0, 0, indent), expand=False))
    else:  # unwrapped, so that a sentence can be found with grep
        print(" " * indent + text.plain)


def _terminal() -> "Console | None":
    if not (sys.stdout.isatty() or os.environ.keys() & {"FORCE_COLOR", "TTY_COMPATIBLE"}):
        return None
    from rich.console import Console

    return console if (console := Console(highlight=False)).is_terminal else None


def table(headings: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    cells = [list(map(_cell, row)) for row in rows]
    if (console := _terminal()) is None:  # nothing is wrapped, and Rich would take seconds over a long table
        widths = [max(map(cell_len, column)) + 2 for column in zip(headings, *cells, strict=True)]
        for row in (headings, *cells):
            print(
                "".join(
                    text + " " * (width - cell_len(text)) for text, width in zip(row, widths, strict=True)
                ).rstrip()
            )
        return
    from rich.table import Table

    grid = Table(box=None, pad_edge=False, header_style="bold")
    for heading in headings:
        grid.add_column(Text(heading), overflow="fold")
    for row in cells:
        grid.add_row(*map(Text, row))
    with console.capture() as captured:
        console.print(grid)
    print("\n".join(row.rstrip() for row in captured.get().splitlines()))


def _cell(value: object) -> str:
    return f"{value:.4f}" if isinstance(value, float) else clean(str("" if value is None else value))


def quote(sentence: Sentence) -> None:
    line(Text.assemble(sentence.text, (f"  [{sentence.place}]", "cyan")), indent=4)


def rows(results: Results[Any]) -> None:
    table(results.keys, (row.values() for row in results.to_dicts()))


def link_scores(scores: Sequence["LinkScore"]) -> None:
    table(
        ("method", "k", "P", "R", "F1", "95% interval", "p", "official F1"),
        (
            (
                s.method,
                s.k,
                s.precision,
                s.recall,
                s.f1,
                f"{s.f1_low:.3f}–{s.f1_high:.3f}",
                s.p_value,
                s.official_f1,
            )
            for s in (next(same) for _, same in groupby(scores, lambda score: score.method))
        ),
    )
    line()
    table(
        ("method", "facets", "micro F1", "macro F1", "official F1"),
        ((s.method, s.facets, s.facet_micro_f1, s.facet_macro_f1, s.official_facet_f1) for s in scores),
    )


def additions(rows: Sequence[Addition]) -> None:
    if len(rows) <= _LISTED_ADDITIONS:
        table(
            ("status", "paper", "sentences", "path"),
            ((r.status, r.paper, r.sentence_count, r.path) for r in rows),
        )
    counts = ", ".join(f"{count:,} {status}" for status, count in Counter(row.status for row in rows).items())
    line(f"{counts}; {sum(row.sentence_count for row in rows):,} sentences.", "bold")


def papers(rows: Sequence[Paper]) -> None:
    table(("paper", "sentences", "title"), ((row.id, row.sentence_count, row.title) for row in rows))


def sentences(rows: Sequence[Sentence]) -> None:
    for section, group in groupby(rows, lambda row: row.section):
        line()
        if section:
            line(section, "bold")
        for row in group:
            line(
                Text.assemble((f"#{row.n}" + (f" p. {row.page}" if row.page else ""), "cyan"), "  ", row.text)
            )


def hits(rows: Sequence[Hit], explain: bool = False) -> None:
    is_batch = len({row.query for row in rows}) > 1
    for row in rows:
        if is_batch and row.rank == 1:
            line(f"Query {row.query}", "bold underline")
        facet = f" · {row.facet}" if isinstance(row, Link) and row.facet else ""
        line(
            Text.assemble(
                (f"{row.rank}. ", "bold"),
                (row.place, "cyan"),
                (f"  {row.method} {row.score:.2f}{facet}", "dim"),
            )
        )
        if not isinstance(row, Link):
            line(row.title, "italic dim", indent=3)
        text = Text(row.text)
        for start, end in row.highlights:
            text.stylize("bold yellow", start, end)
        line(text, indent=3)
        if explain and isinstance(row, Link) and row.parts:
            line(", ".join(f"{name} {value:+.2f}" for name, value in row.parts.items()), "dim", indent=3)
        line()


def evidence(rows: Sequence[Evidence]) -> None:
    for (_, claim), of_claim in groupby(rows, lambda row: (row.query, row.claim)):
        line(f"Claim: {claim}", "bold")
        for verdict, grouped in groupby(of_claim, lambda row: row.verdict):
            group = list(grouped)
            heading, colour = _VERDICTS[verdict]
            line()
            line(f"{heading} ({len(group)})", f"bold {colour}")
            for row in group:
                line(Text.assemble((row.paper, "bold"), f"  {row.title}  ", (_odds(row), "dim")), indent=2)
                for sentence in row.sentences:
                    quote(sentence)
        line()


def _odds(row: Evidence) -> str:
    if row.verdict == "unclear":
        return f"(for {row.probabilities['supports']:.2f}, against {row.probabilities['contradicts']:.2f})"
    return f"({row.verdict}, confidence {row.confidence:.2f})"
