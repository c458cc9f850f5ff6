"""Tables and plots of results, as files."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from citance.core.results import Results
from citance.formats.files import writing
from citance.formats.rows import write_csv


def markdown_table(headings: Sequence[str], rows: Iterable[Iterable[object]], digits: int = 3) -> str:
    def cell(value: object) -> str:
        return f"{value:.{digits}f}" if isinstance(value, float) else str("" if value is None else value)

    lines = [headings, ["---"] * len(headings), *([cell(value) for value in row] for row in rows)]
    return "".join("| " + " | ".join(text.replace("|", r"\|") for text in line) + " |\n" for line in lines)


def write_tables(results: Results[Any], folder: Path) -> None:
    with writing(folder / "results.csv") as file:
        write_csv(results.to_dicts(), results.keys, file)
    with writing(folder / "results.md") as file:
        file.write(markdown_table(results.keys, (row.values() for row in results.to_dicts()), digits=4))


@contextmanager
def plot(path: Path, height: float = 4.2) -> Iterator[Any]:
    """Axes whose figure is saved when the block ends."""
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    with rc_context({"text.parse_math": False}):
        figure = Figure(figsize=(7, height), layout="constrained")
        axes = figure.subplots()
        axes.spines[["top", "right"]].set_visible(False)
        axes.grid(color="0.92")
        axes.set_axisbelow(True)
        yield axes
        path.parent.mkdir(parents=True, exist_ok=True)
        figure.savefig(path, dpi=110)


def plot_intervals(rows: Sequence[tuple[str, float, float, float]], measure: str, path: Path) -> None:
    """A dot and a bar for each (name, value, low, high)."""
    with plot(path, height=1.2 + 0.35 * len(rows)) as axes:
        for position, (_, value, low, high) in enumerate(rows):
            axes.plot([low, high], [position, position], color="C0")
            axes.plot(value, position, "o", color="C0")
        axes.set_yticks(range(len(rows)), [name[:45] for name, *_ in rows])
        axes.set(xlabel=f"{measure}, with its 95% interval", xlim=(0, None), ylim=(len(rows) - 0.5, -0.5))
