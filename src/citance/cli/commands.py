"""Every command, put together."""

import sys
from typing import Annotated, Any

import typer

from citance import __version__
from citance.cli import citations, engines, evaluate, papers, questions, serve, setup, stance, train
from citance.cli.options import LibraryOption, RankingFormat, examples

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


def run(arguments: list[str]) -> None:
    try:
        # Only where Typer reads the arguments itself does it expand wildcards on Windows.
        app(None if arguments == sys.argv[1:] else arguments, prog_name="citance")
    except SystemExit as stop:
        # Typer turns these into a bare exit code, and `main` has more to say about them.
        cause = stop.__context__
        while cause is not None and not isinstance(cause, KeyboardInterrupt | BrokenPipeError):
            cause = cause.__context__
        raise (cause or stop) from None
