"""An everyday search, without Typer, which takes longer to import than the search takes to run.

Anything else, such as a mistake or `--help`, is left to the full command line.
"""

from functools import partial

from citance.library import Library

_OPTIONS = ("-k", "--by", "--paper", "--section", "--library", "--format")


def plain_search(arguments: list[str]) -> bool:
    """Whether these arguments were one, which is then done."""
    words, given, rest = [], {}, iter(arguments)
    for argument in rest:
        if not argument.startswith("-"):
            words.append(argument)
        elif (
            argument in _OPTIONS
            and argument not in given
            and (words or argument in ("--library", "--format"))
        ):
            given[argument] = next(rest, "")
        else:
            return False
    k, by, style = given.get("-k", "10"), given.get("--by", "sentence"), given.get("--format", "table")
    is_valid = (
        k.isdecimal() and by in ("sentence", "paper") and style in ("table", "json", "jsonl", "csv", "trec")
    )
    if not (len(words) == 2 and words[0] == "search" and is_valid and all(given.values())):
        return False
    from citance.cli.output import emit_hits

    with Library.open(given.get("--library")) as library:
        search = partial(library.search, words[1], paper=given.get("--paper"), section=given.get("--section"))
        emit_hits(search(k=int(k), by="paper" if by == "paper" else "sentence"), style, by == "paper")
    return True
