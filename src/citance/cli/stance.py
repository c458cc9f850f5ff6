"""The commands about sides: stance, and the cue corpus that informs it."""

import os
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from citance.cli import stance_views, views
from citance.cli.options import BatchOption, Format, FormatOption, LibraryOption, ModelOption, examples
from citance.cli.output import emit
from citance.cli.terminal import say
from citance.core.errors import NotFoundError, UsageError
from citance.formats.batches import parse_sentiment, read_pairs, read_stance_queries
from citance.formats.files import missing
from citance.library import STANCE_METHOD, Library, judge_claims
from citance.stance.methods import STANCE_METHODS

app = typer.Typer()
cues = typer.Typer(
    help="Keep the corpus of short texts that tells contrast from likeness.", no_args_is_help=True
)
app.add_typer(cues, name="cues")


@app.command(
    epilog=examples(
        "stance 'We should ban boxing' 'Boxing causes brain damage.' --explain",
        "stance 'Is nuclear power safe?' --min-confidence 0.8",
        "stance --batch claims.csv --method modular --format jsonl",
    )
)
def stance(
    topic: Annotated[str | None, typer.Argument(metavar="TOPIC", help="A statement or a question.")] = None,
    claims: Annotated[
        list[str] | None, typer.Argument(metavar="CLAIM", help="Default: the library's.")
    ] = None,
    target: Annotated[str | None, typer.Option(help="What the topic is about. Default: derived.")] = None,
    sentiment: Annotated[
        str | None, typer.Option(help="1 if the topic is for its target, -1 if against.")
    ] = None,
    method: Annotated[str, typer.Option(help=f"{', '.join(STANCE_METHODS)}.")] = STANCE_METHOD,
    min_confidence: Annotated[float, typer.Option(help="Drop answers whose |score| is under this.")] = 0.0,
    k: Annotated[int, typer.Option("-k", help="At most this many of the library's sentences a side.")] = 10,
    explain: Annotated[bool, typer.Option("--explain", help="Show why.")] = False,
    model: ModelOption = None,
    batch: BatchOption = None,
    library: LibraryOption = None,
    style: FormatOption = Format.TABLE,
) -> None:
    """Say whether claims are Pro or Con on a topic. With no claims, sort the library's sentences on it.

    Batch columns: id, topic, claim, and optionally target and sentiment.
    """
    if (topic is None) == (batch is None):
        raise UsageError("Give either TOPIC or --batch FILE.")
    asked = read_stance_queries(batch) if batch else topic or ""
    try:
        opened = Library.open(library)
    except NotFoundError as error:
        if not (claims or batch):
            raise
        opened = None
        if library:
            say(f"Warning: {error} Going on without one.")
    try:
        found = (opened.stance if opened else judge_claims)(
            asked,
            claims or None,
            target=target,
            sentiment=parse_sentiment(sentiment or ""),
            method=method,
            min_confidence=min_confidence,
            k=k,
            model=model,
        )
    finally:
        if opened:
            opened.close()
    view = partial(stance_views.stances, explain=explain)
    emit(found, style, view, "No results: nothing takes a side on this topic with that confidence.")


@cues.command(
    "add", epilog=examples("cues add queries.txt.gz", "cues add enwiki-latest-all-titles-in-ns0.gz --titles")
)
def add_cues(
    files: Annotated[list[Path], typer.Argument(metavar="FILE", help="Text or gzip, a text a line.")],
    titles: Annotated[
        bool, typer.Option("--titles", help="The texts are also titles, such as Wikipedia's.")
    ] = False,
    library: LibraryOption = None,
    style: FormatOption = Format.TABLE,
) -> None:
    """Add short texts, such as search queries and headings. Each counts once, however often it is added."""
    if not any(map(os.path.lexists, files)):
        raise missing(files[0])
    with Library.open(library, create=True) as opened:
        emit(opened.add_cues(files, titles=titles), style, views.rows, "No files were found there.")


@cues.command(
    "count", epilog=examples("cues count 'free trade' protectionism", "cues count --batch pairs.tsv")
)
def count_cues(
    u: Annotated[str | None, typer.Argument(metavar="U", help="A word or phrase.")] = None,
    v: Annotated[str | None, typer.Argument(metavar="V", help="Another.")] = None,
    batch: BatchOption = None,
    library: LibraryOption = None,
    style: FormatOption = Format.TABLE,
) -> None:
    """Count the texts that have two phrases at most three words apart, and those with a cue between them.

    Batch columns: id, u, v.
    """
    if (u is None, v is None) != (batch is not None,) * 2:
        raise UsageError("Give either two phrases or --batch FILE.")
    with Library.open(library) as opened:
        emit(
            opened.count_cues(read_pairs(batch)) if batch else opened.count_cues(u or "", v),
            style,
            views.rows,
        )
