"""`citance train`: fitting a model of one's own. Each command prints the method that uses it."""

from pathlib import Path
from typing import Annotated

import typer

from citance import experiments
from citance.cli.options import LibraryOption, MethodOption, QrelsOption, TopicsOption, examples
from citance.cli.terminal import say

app = typer.Typer(name="train", help="Fit a model on your own labels or papers.", no_args_is_help=True)

OutputOption = Annotated[
    Path, typer.Option("--output", "-o", metavar="FILE", help="Where to write the model.")
]


def _announce(flag: str, method: str) -> None:
    say(f"Fitted. To use it, give {flag} this:")
    print(method)


@app.command(
    epilog=examples(
        "train link --topics citances.tsv --qrels qrels.txt -o mine.json",
        "train link Training-Set-2017 --method 'ltr(bm25, ql, learner=mart)' --letor ranklib.txt -o mart.json",
        "link lee2019 'Naps help [3].' --method 'trained(model=mine.json)'",
    )
)
def link(
    output: OutputOption,
    data: Annotated[
        list[Path] | None, typer.Argument(metavar="DATA", help="CL-SciSumm or SciFact folders.")
    ] = None,
    method: MethodOption = "learned",
    topics: TopicsOption = None,
    qrels: QrelsOption = None,
    letor: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write ltr's training queries.")
    ] = None,
    library: LibraryOption = None,
) -> None:
    """Fit learned, linear or ltr on citances whose cited sentences are known."""
    trained = experiments.train_link(
        output, data or (), method=method, topics=topics, qrels=qrels, library=library, letor=letor
    )
    _announce("--method", trained)


@app.command(epilog=examples("train facets Training-Set-2017 -o facets.json"))
def facets(
    output: OutputOption,
    data: Annotated[list[Path], typer.Argument(metavar="DATA", help="Folders in CL-SciSumm's layout.")],
) -> None:
    """Refit the default facet method."""
    _announce("--facets", experiments.train_facets(output, data))


@app.command(epilog=examples("train corpus anthology/ --method 'lda(topics=50)' -o topics.npz"))
def corpus(
    output: OutputOption,
    paths: Annotated[list[Path], typer.Argument(metavar="PATH", help="Files and folders of papers.")],
    method: MethodOption,
) -> None:
    """Fit lda, wmd or scl on a corpus other than the library."""
    _announce("--method", experiments.train_corpus(output, paths, method=method))


@app.command(epilog=examples("train stance claims.csv -o stance.json"))
def stance(
    output: OutputOption,
    data: Annotated[Path, typer.Argument(metavar="DATA", help="Claims in the columns of IBM's data set.")],
    library: LibraryOption = None,
) -> None:
    """Refit every stance method on the rows whose split is train."""
    experiments.train_stance(output, data, library=library)
    _announce("--model", str(output))


@app.command(epilog=examples("train evidence scifact/ my-claims/ -o evidence.json"))
def evidence(
    output: OutputOption,
    data: Annotated[list[Path], typer.Argument(metavar="DATA", help="Folders in SciFact's format.")],
) -> None:
    """Refit the verdict heads on each folder's claims_train.jsonl."""
    experiments.train_evidence(output, data)
    _announce("--model", str(output))
