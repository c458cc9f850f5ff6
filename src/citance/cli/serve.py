"""`citance serve`."""

import os
from pathlib import Path
from typing import Annotated

import typer

from citance.cli.options import LibraryOption, examples
from citance.indexing.engines import library_location

app = typer.Typer()


@app.command(epilog=examples("serve", "serve --library review --port 8080"))
def serve(
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free one.")] = 8000,
    host: Annotated[
        str, typer.Option(help="Any address but loopback needs a token in CITANCE_TOKEN.")
    ] = "127.0.0.1",
    allow_host: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="A name by which others call it; may be repeated."),
    ] = None,
    uploads: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Where to keep papers that are dropped in.")
    ] = None,
    library: LibraryOption = None,
) -> None:
    """Open the library to a browser, and to programs through a JSON API."""
    from citance.web import server

    token = os.environ.get("CITANCE_TOKEN", "").strip()
    server.serve(library_location(library), host, port, token, allow_host or (), uploads)
