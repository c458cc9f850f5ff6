"""The commands for finding one's feet: demo, doctor, methods."""

import shlex
import tempfile
from importlib import resources
from pathlib import Path
from typing import Annotated

import typer

from citance.cli import views
from citance.cli.citations import NO_CITATIONS, show_checks
from citance.cli.options import Format, FormatOption, LibraryOption, examples
from citance.cli.output import emit
from citance.cli.questions import NOTHING_RELEVANT
from citance.cli.terminal import say
from citance.core.errors import UsageError
from citance.core.results import Results
from citance.indexing.engines import library_location
from citance.library import Library
from citance.retrieval.registry import MethodRow, method_rows
from citance.workflows.demo import SAMPLE_SCRIPT, script_for
from citance.workflows.doctor import Finding, examine

app = typer.Typer()


@app.command(epilog=examples("demo", "demo papers/"))
def demo(
    papers: Annotated[
        Path | None, typer.Argument(metavar="FOLDER", help="Your own papers, in place of the sample.")
    ] = None,
) -> None:
    """Show search, link, evidence and check on a throw-away library of fictional papers."""
    with (
        tempfile.TemporaryDirectory(prefix="citance-demo-") as scratch,
        resources.as_file(resources.files("citance") / "sample") as sample,
        Library.open(scratch, create=True) as library,
    ):
        views.line("The sample papers are fictional: no study in them took place." if papers is None else "")
        _show_command("add", str(papers or "sample/"))
        added = library.add(papers or sample)
        for failure in added.failures:
            say(f"Error: {failure}")
        if not (stored := library.papers()):
            raise UsageError(f"No paper could be read in {papers}. Name a folder of PDF, JATS or text files.")
        views.papers(stored[:20])
        script = SAMPLE_SCRIPT if papers is None else script_for([library.show(p.id) for p in stored[:20]])
        _show_command("search", script.search, "-k", "3")
        emit(library.search(script.search, k=3), "table", views.hits)
        _show_command("link", script.paper, script.citance)
        emit(library.link(script.paper, script.citance), "table", views.hits)
        _show_command("evidence", script.claim)
        emit(library.evidence(script.claim), "table", views.evidence, NOTHING_RELEVANT)
        manuscript = _citing_paper(library) if papers else sample.with_name("manuscript") / "draft.md"
        if manuscript:
            _show_command("check", manuscript.name)
            emit(library.check(manuscript), "table", show_checks, NO_CITATIONS)
        else:
            views.line("None of these papers cites another, so there is no citation to check.")
    views.line("That library is gone again. `citance add FOLDER` starts your own.")
    raise typer.Exit(1 if added.failures else 0)


def _citing_paper(library: Library) -> Path | None:
    cited = (row for paper in library.papers()[:20] for row in library.cited(paper.id))
    return next((Path(library.paper(row.citations[0].paper).path) for row in cited), None)


def _show_command(*words: str) -> None:
    views.line()
    views.line(f"$ citance {shlex.join(words)}", "bold magenta")


@app.command(epilog=examples("doctor", "doctor --fetch"))
def doctor(
    fetch: Annotated[bool, typer.Option("--fetch", help="Download everything now, for use offline.")] = False,
    library: LibraryOption = None,
    style: FormatOption = Format.TABLE,
) -> None:
    """Say what is installed and what is missing."""
    findings = Results(Finding, examine(library_location(library), fetch))
    emit(findings, style, views.rows)
    raise typer.Exit(1 if any(finding.status == "failed" for finding in findings) else 0)


@app.command(epilog=examples("methods"))
def methods(style: FormatOption = Format.TABLE) -> None:
    """List the methods that --method takes, with their parameters."""
    emit(Results(MethodRow, method_rows()), style, views.rows)
