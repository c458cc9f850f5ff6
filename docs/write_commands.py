"""Write docs/commands.md from the command line's own help."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import typer

from citance.cli.commands import app

PAGE = Path(__file__).with_name("commands.md")


def _sections(command: Any, name: str, parent: Any = None) -> Iterator[str]:
    context = command.context_class(command, parent, name, terminal_width=100, help_option_names=[])
    children = getattr(command, "commands", {})
    if parent is None or not children:
        yield f"## {context.command_path}\n\n```text\n{command.get_help(context)}\n```\n"
    for child_name, child in children.items():
        yield from _sections(child, child_name, context)


def reference() -> str:
    heading = "# Commands\n\n`make docs` writes this page from `--help`.\n"
    return "\n".join([heading, *_sections(typer.main.get_command(app), "citance")])


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8")
