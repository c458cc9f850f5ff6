"""The `citance` command."""

import io
import logging
import sys
from typing import Annotated, Any

import typer

from citance import __version__
from citance.cli import citations, engines, evaluate, papers, questions, serve, setup, stance, train
from citance.cli.options import LibraryOption, RankingFormat, examples
from citance.cli.terminal import Messages, ProgressBars, say
from citance.core.errors import CitanceError
from citance.core.progress import reporting_to

app = typer.Typer(
    name="citance",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    epilog=examples(
        "demo", "add papers/", "search 'sleep and memory'", "evidence 'Napping improves memory.'"
    ),
)
for group in (papers, questions, citations, stance, evaluate, train, serve, engines, setup):
    app.add_typer(group.app)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"citance {__version__}")
        raise typer.Exit


@app.callback()
def _shared_options(
    context: typer.Context,
    library: LibraryOption = None,
    style: Annotated[RankingFormat | None, typer.Option("--format", help="How to print the rows.")] = None,
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Search papers by sentence, link citations to what they cite, and weigh the evidence for a claim.

    Exit codes: 0 done; 1 some inputs failed and the rest were done; 2 bad usage or input.
    """
    given = {name: str(value) for name, value in (("library", library), ("style", style)) if value}
    context.default_map = _defaults_below(context.command, given)


def _defaults_below(command: object, given: dict[str, str]) -> dict[str, Any]:
    """Options given before a command's name become that command's defaults."""
    children = getattr(command, "commands", {})
    return given | {name: _defaults_below(child, given) for name, child in children.items()}


def main(arguments: list[str] | None = None) -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=stream.encoding if stream.isatty() else "utf-8", errors="replace")
    logger = logging.getLogger("citance")
    logger.setLevel(logging.INFO)
    logger.handlers = [Messages()]
    try:
        with reporting_to(ProgressBars()):
            app(arguments, prog_name="citance")
    except CitanceError as error:
        say(f"Error: {error}")
        sys.exit(2)
