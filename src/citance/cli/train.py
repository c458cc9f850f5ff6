"""`citance train`: fitting a model of one's own. Each command prints the method that uses it."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, ClassVar

import typer

from citance.cli.options import (
    Format,
    FormatOption,
    LibraryOption,
    MethodOption,
    QrelsOption,
    TopicsOption,
    examples,
)
from citance.cli.output import emit
from citance.cli.terminal import say
from citance.core.records import Row
from citance.core.results import Results

app = typer.Typer(name="train", help="Fit a model on your own labels or papers.", no_args_is_help=True)

OutputOption = Annotated[
    Path, typer.Option("--output", "-o", metavar="FILE", help="Where to write the model.")
]


@dataclass(frozen=True, slots=True)
class Trained(Row):
    KEYS: ClassVar[tuple[str, ...]] = ("option", "value")

    option: str
    value: str


def _announce(style: Format, option: str, value: str) -> None:
    say(f"Fitted. To use it, give {option} this:")
    emit(Results(Trained, [Trained(option, value)]), style, lambda rows: print(value))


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
    style: FormatOption = Format.TABLE,
) -> None:
    """Fit learned, linear or ltr on citances whose cited sentences are known."""
    from citance import experiments

    trained = experiments.train_link(
        output, data or (), method=method, topics=topics, qrels=qrels, library=library, letor=letor
    )
    _announce(style, "--method", trained)


@app.command(epilog=examples("train facets Training-Set-2017 -o facets.json"))
def facets(
    output: OutputOption,
    data: Annotated[list[Path], typer.Argument(metavar="DATA", help="Folders in CL-SciSumm's layout.")],
    style: FormatOption = Format.TABLE,
) -> None:
    """Refit the default facet method."""
    from citance import experiments

    _announce(style, "--facets", experiments.train_facets(output, data))


@app.command(epilog=examples("train corpus anthology/ --method 'lda(topics=50)' -o topics.npz"))
def corpus(
    output: OutputOption,
    paths: Annotated[list[Path], typer.Argument(metavar="PATH", help="Files and folders of papers.")],
    method: MethodOption,
    style: FormatOption = Format.TABLE,
) -> None:
    """Fit lda, wmd or scl on a corpus other than the library."""
    from citance import experiments

    _announce(style, "--method", experiments.train_corpus(output, paths, method=method))


@app.command(epilog=examples("train stance claims.csv -o stance.json"))
def stance(
    output: OutputOption,
    data: Annotated[Path, typer.Argument(metavar="DATA", help="Claims in the columns of IBM's data set.")],
    library: LibraryOption = None,
    style: FormatOption = Format.TABLE,
) -> None:
    """Refit every stance method on the rows whose split is train."""
    from citance import experiments

    experiments.train_stance(output, data, library=library)
    _announce(style, "--model", str(output))


@app.command(epilog=examples("train evidence scifact/ my-claims/ -o evidence.json"))
def evidence(
    output: OutputOption,
    data: Annotated[list[Path], typer.Argument(metavar="DATA", help="Folders in SciFact's format.")],
    style: FormatOption = Format.TABLE,
) -> None:
    """Refit the verdict heads on each folder's claims_train.jsonl."""
    from citance import experiments

    experiments.train_evidence(output, data)
    _announce(style, "--model", str(output))
