"""`citance eval`: the benchmarks."""

from pathlib import Path
from typing import Annotated

import typer

from citance import experiments
from citance.cli import views
from citance.cli.options import Format, FormatOption, LibraryOption, QrelsOption, TopicsOption, examples
from citance.cli.output import emit
from citance.evaluation.search import MEASURES

app = typer.Typer(
    name="eval", help="Measure methods on benchmarks, or on your own labels.", no_args_is_help=True
)

MethodsOption = Annotated[
    list[str] | None,
    typer.Option("--method", metavar="METHOD", help="May be repeated; p-values compare each with the first."),
]
RunsOption = Annotated[
    list[Path] | None, typer.Option("--run", metavar="PATH", help="A run made elsewhere; may be repeated.")
]
OutputOption = Annotated[
    Path | None, typer.Option("--output", "-o", metavar="DIR", help="Write tables, plots and runs here.")
]


@app.command(
    epilog=examples(
        "eval link Test-Set-2018 -k 2 --method learned --method bm25 --output results/",
        "eval link Training-Set-2017 --folds 5 --method 'linear(tfidf-1:3, ql)' --facets svm",
        "eval link Test-Set-2018 --run their-csv-files/",
    )
)
def link(
    data: Annotated[Path, typer.Argument(metavar="DATA", help="A folder of CL-SciSumm.")],
    method: MethodsOption = None,
    facets: Annotated[list[str] | None, typer.Option(help="A facet method; may be repeated.")] = None,
    run: RunsOption = None,
    k: Annotated[int, typer.Option("-k", help="How many sentences answer a citance.")] = 3,
    context: Annotated[bool, typer.Option(help="Let a paper's citances inform each other.")] = True,
    train: Annotated[
        list[Path] | None, typer.Option(metavar="DATA", help="Refit the methods on this first.")
    ] = None,
    folds: Annotated[int | None, typer.Option(help="Cross-validate by paper, in this many folds.")] = None,
    gold: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Answers kept apart. Default: DATA-Gold.")
    ] = None,
    corpus: Annotated[
        list[Path] | None, typer.Option(help="Papers for lda, wmd and scl to learn from.")
    ] = None,
    output: OutputOption = None,
    style: FormatOption = Format.TABLE,
) -> None:
    """Score links and facets on CL-SciSumm, plainly and as its official scorer does.

    The shipped `learned` has seen both 2017 sets: to measure it on those, give --folds or --train.
    """
    scores = experiments.evaluate_link(
        data,
        methods=method or (),
        facets=facets or ("learned",),
        runs=run or (),
        k=k,
        context=context,
        train=train or (),
        folds=folds,
        gold=gold,
        corpus=corpus or (),
        output=output,
    )
    emit(scores, style, views.link_scores)


@app.command(
    epilog=examples(
        "eval search scifact/ --method bm25 --method 'rrf(bm25, dense)'",
        "eval search --topics topics.tsv --qrels qrels.txt --library review",
        "eval search --qrels qrels.txt --run run.trec --measure nDCG@10",
    )
)
def search(
    data: Annotated[Path | None, typer.Argument(metavar="DATA", help="A folder of SciFact or BEIR.")] = None,
    method: MethodsOption = None,
    run: RunsOption = None,
    split: Annotated[str | None, typer.Option(help="Default: dev for SciFact, test for BEIR.")] = None,
    topics: TopicsOption = None,
    qrels: QrelsOption = None,
    measure: Annotated[list[str] | None, typer.Option(help="As in ir_measures; may be repeated.")] = None,
    k: Annotated[int, typer.Option("-k", help="How deep each ranking goes.")] = 100,
    output: OutputOption = None,
    library: LibraryOption = None,
    style: FormatOption = Format.TABLE,
) -> None:
    """Score search. Sentences are ranked if the qrels name them (paper#n), and papers otherwise."""
    scores = experiments.evaluate_search(
        data,
        methods=method or (),
        runs=run or (),
        split=split,
        topics=topics,
        qrels=qrels,
        library=library,
        measures=measure or MEASURES,
        k=k,
        output=output,
    )
    emit(scores, style, views.rows)
