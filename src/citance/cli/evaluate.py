"""`citance eval`: the benchmarks."""

from pathlib import Path
from typing import Annotated

import typer

from citance.cli import stance_views, views
from citance.cli.options import (
    Format,
    FormatOption,
    LibraryOption,
    ModelOption,
    QrelsOption,
    TopicsOption,
    examples,
)
from citance.cli.output import emit
from citance.cli.saving import SaveOption, saving
from citance.evaluation.search import MEASURES
from citance.stance.methods import STANCE_METHODS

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
    save: SaveOption = False,
    library: LibraryOption = None,
    style: FormatOption = Format.TABLE,
) -> None:
    """Score links and facets on CL-SciSumm, plainly and as its official scorer does.

    The shipped `learned` has seen both 2017 sets: to measure it on those, give --folds or --train.
    """
    from citance import experiments

    with saving(save, library, data.name) as keep:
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
        keep(scores)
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
    save: SaveOption = False,
    library: LibraryOption = None,
    style: FormatOption = Format.TABLE,
) -> None:
    """Score search. Sentences are ranked if the qrels name them (paper#n), and papers otherwise."""
    from citance import experiments

    with saving(save, library, data.name if data else "") as keep:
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
        keep(scores)
        emit(scores, style, views.rows)


@app.command(
    epilog=examples(
        "eval stance claim_stance_dataset_v1.csv --library cues -o results/",
        "eval stance data.json --method combined --topic-only",
    )
)
def stance(
    data: Annotated[Path, typer.Argument(metavar="DATA", help="IBM's Claim Stance data, as CSV or JSON.")],
    method: Annotated[list[str] | None, typer.Option(help="May be repeated. Default: every method.")] = None,
    split: Annotated[str, typer.Option(help="train or test.")] = "test",
    topic_only: Annotated[
        bool, typer.Option("--topic-only", help="Derive each topic's target and sentiment.")
    ] = False,
    model: ModelOption = None,
    output: OutputOption = None,
    save: SaveOption = False,
    library: LibraryOption = None,
    style: FormatOption = Format.TABLE,
) -> None:
    """Score stance methods at ten coverages, with the library's cue corpus if it has one."""
    from citance import experiments

    with saving(save, library, data.name) as keep:
        figures = experiments.evaluate_stance(
            data,
            methods=method or STANCE_METHODS,
            split=split,
            topic_only=topic_only,
            library=library,
            model=model,
            output=output,
        )
        keep(figures)
        emit(figures, style, stance_views.figures)


@app.command(epilog=examples("eval evidence scifact/ citation-integrity/ -o results/"))
def evidence(
    data: Annotated[list[Path], typer.Argument(metavar="DATA", help="Folders in SciFact's format.")],
    split: Annotated[str, typer.Option(help="Which claims_SPLIT.jsonl to read.")] = "dev",
    model: ModelOption = None,
    output: OutputOption = None,
    save: SaveOption = False,
    library: LibraryOption = None,
    style: FormatOption = Format.TABLE,
) -> None:
    """Score the three verdicts on each claim's cited papers, and their calibration."""
    from citance import experiments

    with saving(save, library, data[0].name) as keep:
        figures = experiments.evaluate_evidence(data, split=split, model=model, output=output)
        keep(figures)
        emit(figures, style, stance_views.figures)
