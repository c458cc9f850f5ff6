"""`--save`, which keeps a command's results in the library's cluster."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Annotated, Any

import typer

from citance.cli.terminal import say
from citance.core.results import Results
from citance.library import Library

SaveOption = Annotated[
    bool, typer.Option("--save", help="Also keep the rows in the library's cluster, for Kibana.")
]


@contextmanager
def saving(wanted: bool, library: str | None, label: str = "") -> Iterator[Callable[[Results[Any]], None]]:
    """The library is checked before the work; the rows handed over are saved after they have been printed."""
    if not wanted:
        yield lambda results: None
        return
    kept: list[Results[Any]] = []
    with Library.open(library) as opened:
        opened.save([])
        try:
            yield kept.append
        finally:
            for results in kept:
                say(f"Saved as the run {opened.save(results, label=label)!r}.")
