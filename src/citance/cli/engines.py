"""The commands about where a library lives: copy and kibana."""

from pathlib import Path
from typing import Annotated

import typer

from citance.cli import views
from citance.cli.options import Format, FormatOption, LibraryOption, examples
from citance.cli.output import emit
from citance.cli.terminal import say
from citance.formats.files import writing
from citance.library import Library

app = typer.Typer()


@app.command(
    epilog=examples(
        "copy https://search.example.org:9200/review", "copy backup/ --library http://localhost:9200/review"
    )
)
def copy(
    destination: Annotated[str, typer.Argument(metavar="DEST", help="A folder or a cluster's URL.")],
    library: LibraryOption = None,
    style: FormatOption = Format.TABLE,
) -> None:
    """Copy the whole library to another place, and read it back to verify it.

    The library itself is left as it is. An interrupted copy is finished by running it again.
    """
    with Library.open(library) as opened:
        emit(opened.copy(destination), style, views.rows)


@app.command(epilog=examples("kibana --url http://localhost:5601", "kibana --output dashboards.ndjson"))
def kibana(
    url: Annotated[str | None, typer.Option(metavar="URL", help="Install them in this Kibana.")] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="Write them here.")
    ] = None,
    library: LibraryOption = None,
) -> None:
    """Export or install Kibana's data views, searches and dashboards for a library on a cluster.

    With neither option, they are printed, in the form that Kibana imports.
    """
    with Library.open(library) as opened:
        exported = opened.kibana(url)
    if output:
        with writing(output) as file:
            file.write(exported)
    elif not url:
        print(exported, end="")
    if url:
        say("Installed. In Kibana, open Dashboards and search for Citance.")
