"""An everyday `search` or `add` without Typer, which takes longer to import than a search takes to run.

Anything else, such as a mistake or `--help`, is left to the full command line.
"""

import os
from collections.abc import Mapping
from functools import partial

from citance.library import Library

_SHARED = ("--library", "--format")
_OF_SEARCH = ("-k", "--by", "--paper", "--section")
_STYLES = ("table", "json", "jsonl", "csv")


def take_shortcut(arguments: list[str]) -> bool:
    """Whether there was one for these arguments. If so, the command has been run."""
    words: list[str] = []
    given, rest = {}, iter(arguments)
    for argument in rest:
        if not argument.startswith("-"):
            words.append(argument)
        elif argument not in given and argument in _SHARED + _OF_SEARCH * (words[:1] == ["search"]):
            given[argument] = next(rest, "")
        else:
            return False
    match words if all(given.values()) else []:
        case ["search", text]:
            return _search(text, given)
        case ["add", *paths] if paths and all(map(os.path.lexists, paths)):
            return _add(paths, given)
    return False


def _search(text: str, given: Mapping[str, str]) -> bool:
    from citance.cli.output import emit_hits

    k, by, style = given.get("-k", "10"), given.get("--by", "sentence"), given.get("--format", "table")
    if not (k.isdecimal() and by in ("sentence", "paper") and style in (*_STYLES, "trec")):
        return False
    with Library.open(given.get("--library")) as library:
        search = partial(library.search, text, paper=given.get("--paper"), section=given.get("--section"))
        emit_hits(search(k=int(k), by="paper" if by == "paper" else "sentence"), style, by == "paper")
    return True


def _add(paths: list[str], given: Mapping[str, str]) -> bool:
    from citance.cli.output import emit_additions

    if (style := given.get("--format", "table")) not in _STYLES:
        return False
    with Library.open(given.get("--library"), create=True) as library:
        emit_additions(library.add(paths), style)
    return True
