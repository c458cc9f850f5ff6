"""The commands that keep a library: add, list, show, remove."""

import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from citance.cli import views
from citance.cli.options import Format, FormatOption, LibraryOption, examples
from citance.cli.output import emit, emit_additions
from citance.core.errors import UsageError
from citance.formats.files import missing
from citance.library import Library
from citance.text.cleaning import clean

app = typer.Typer()


@app.command(epilog=examples("add papers/", "add trial.pdf corpus.jsonl --library review"))
def add(
    paths: Annotated[list[Path], typer.Argument(metavar="PATH", help="Files and folders.", readable=False)],
    library: LibraryOption = None,
    style: FormatOption = Format.TABLE,
) -> None:
    """Add papers, from files and folders.

    It reads PDF, DOCX, LaTeX, JATS, TEI, text, Markdown, CL-SciSumm XML, JSON Lines collections, and the PDFs of
    a BibTeX, RIS or CSL-JSON export. A file that was added before is left as it is; a changed file replaces its paper.
    """
    if not any(map(os.path.lexists, paths)):
        raise missing(paths[0])
    with Library.open(library, create=True) as opened:
        emit_additions(opened.add(paths), style)


@app.command("list", epilog=examples("list", "list --format csv > papers.csv"))
def list_papers(library: LibraryOption = None, style: FormatOption = Format.TABLE) -> None:
    """List the library's papers."""
    with Library.open(library) as opened:
        emit(opened.papers(), style, views.papers, "The library is empty. `citance add FOLDER` adds papers.")


@app.command(epilog=examples("show elife-06847", "show 10.7554/eLife.06847", 'show "literature graph"'))
def show(
    paper: Annotated[str, typer.Argument(metavar="PAPER", help="An id, a DOI or a part of a title.")],
    library: LibraryOption = None,
    style: FormatOption = Format.TABLE,
) -> None:
    """Print a paper's sentences."""
    with Library.open(library) as opened:
        if style == Format.TABLE:
            views.line(opened.paper(paper).title, "bold")
        emit(opened.show(paper), style, views.sentences)


@app.command(epilog=examples("remove elife-06847 draft-2", "remove --all --library old-review"))
def remove(
    papers: Annotated[
        list[str] | None, typer.Argument(metavar="PAPER", help="Ids, DOIs or parts of titles.")
    ] = None,
    everything: Annotated[bool, typer.Option("--all", help="Delete the library itself.")] = False,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask before --all.")] = False,
    library: LibraryOption = None,
    style: FormatOption = Format.TABLE,
) -> None:
    """Remove papers from the library. Their files are not touched."""
    if bool(papers) == everything:
        raise UsageError("Give either papers or --all.")
    with Library.open(library) as opened:
        if everything and not yes:
            _confirm(
                f"Delete {opened.location}, with its {len(opened.papers()):,} papers, cue texts and saved results?"
            )
        removed = opened.remove_all() if everything else opened.remove(*papers or ())
    if style == Format.TABLE:
        views.line("Removed:")
    emit(removed, style, views.papers, "An empty library.")


def _confirm(question: str) -> None:
    print(f"{clean(question)} [y/N] ", end="", file=sys.stderr, flush=True)
    if sys.stdin.readline().strip().lower() not in ("y", "yes"):
        raise UsageError("Nothing was deleted. Answer y, or give --yes.")
