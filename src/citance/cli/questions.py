"""The commands that question a library: search, link, evidence."""

from enum import StrEnum
from functools import partial
from typing import Annotated

import typer

from citance.cli import views
from citance.cli.options import (
    BatchOption,
    Format,
    FormatOption,
    LibraryOption,
    MethodOption,
    ModelOption,
    RankingFormat,
    RankingFormatOption,
    examples,
    text_or_batch,
)
from citance.cli.output import emit, emit_hits, print_run
from citance.cli.saving import SaveOption, saving
from citance.core.errors import UsageError
from citance.library import LINK_METHOD, SEARCH_METHOD, Library

app = typer.Typer()

NOTHING_RELEVANT = "No results: nothing relevant to the claim was found in the library."


class Grouping(StrEnum):
    SENTENCE = "sentence"
    PAPER = "paper"


@app.command(
    epilog=examples(
        "search 'sleep \"working memory\"' --section results",
        "search 'statins and dementia' --by paper -k 20",
        "search --batch topics.tsv --by paper --format trec > run.txt",
    )
)
def search(
    text: Annotated[str | None, typer.Argument(metavar="TEXT", help='Words, and "exact phrases".')] = None,
    k: Annotated[int, typer.Option("-k", help="How many results.")] = 10,
    by: Annotated[
        Grouping, typer.Option(help="Rank sentences, or papers by their best one.")
    ] = Grouping.SENTENCE,
    paper: Annotated[list[str] | None, typer.Option(help="Only this paper; may be repeated.")] = None,
    section: Annotated[str | None, typer.Option(help="Only sections whose heading has these words.")] = None,
    method: MethodOption = SEARCH_METHOD,
    batch: BatchOption = None,
    library: LibraryOption = None,
    style: RankingFormatOption = RankingFormat.TABLE,
) -> None:
    """Find the sentences, or papers, that best match a text.

    A method other than bm25 re-ranks the top hundred. Batch columns: id, text.
    """
    queries = text_or_batch(text, batch)
    with Library.open(library) as opened:
        hits = opened.search(queries, k=k, by=by.value, paper=paper, section=section, method=method)
    emit_hits(hits, style, by == Grouping.PAPER)


@app.command(
    epilog=examples(
        "link lee2019 'Naps improved recall in older adults (Lee et al., 2019).'",
        "link --batch citances.csv --method tfidf-1:3 --format jsonl",
    )
)
def link(
    paper: Annotated[str | None, typer.Argument(metavar="PAPER", help="The cited paper.")] = None,
    text: Annotated[str | None, typer.Argument(metavar="TEXT", help="The citing sentence.")] = None,
    k: Annotated[int, typer.Option("-k", help="How many sentences.")] = 3,
    method: MethodOption = LINK_METHOD,
    facets: Annotated[str, typer.Option(help="learned, always-method, or rules-v1 to rules-v3.")] = "learned",
    explain: Annotated[bool, typer.Option("--explain", help="Show the parts of each score.")] = False,
    context: Annotated[bool, typer.Option(help="Let a batch's rows for one paper inform each other.")] = True,
    batch: BatchOption = None,
    save: SaveOption = False,
    library: LibraryOption = None,
    style: RankingFormatOption = RankingFormat.TABLE,
) -> None:
    """Find the sentences of a paper that a citing sentence points to.

    Batch columns: id, paper, text.
    """
    queries = text_or_batch(text, batch, with_paper=paper is None or batch is None)
    if not paper and isinstance(queries, str):
        raise UsageError("Name the cited paper before the text.")
    with saving(save, library) as keep, Library.open(library) as opened:
        cited = (paper, queries) if paper else (queries,)
        keep(links := opened.link(*cited, k=k, method=method, facets=facets, context=context))
        emit(links, style, print_run if style == "trec" else partial(views.hits, explain=explain))


@app.command(
    epilog=examples(
        "evidence 'Napping improves memory.'",
        "evidence 'Naps help [3], but coffee does not [4].' --paper lee2019 --marker '[3]'",
    )
)
def evidence(
    text: Annotated[str | None, typer.Argument(metavar="TEXT", help="A factual claim.")] = None,
    paper: Annotated[str | None, typer.Option(help="Judge this paper only.")] = None,
    marker: Annotated[
        str | None, typer.Option(help="Which citation in the text is meant, such as [12].")
    ] = None,
    k: Annotated[int, typer.Option("-k", help="At most this many papers.")] = 5,
    method: MethodOption = SEARCH_METHOD,
    model: ModelOption = None,
    batch: BatchOption = None,
    save: SaveOption = False,
    library: LibraryOption = None,
    style: FormatOption = Format.TABLE,
) -> None:
    """Sort papers for and against a claim, each with its sentences.

    The method shortlists a long paper's sentences for the neural models. Batch columns: id, text, and
    optionally paper and marker.
    """
    queries = text_or_batch(text, batch)
    with saving(save, library) as keep, Library.open(library) as opened:
        keep(found := opened.evidence(queries, paper=paper, marker=marker, k=k, method=method, model=model))
        emit(found, style, views.evidence, NOTHING_RELEVANT)
