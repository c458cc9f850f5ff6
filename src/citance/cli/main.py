"""The `citance` command."""

import errno
import io
import logging
import os
import sys

from citance.cli.shortcut import take_shortcut
from citance.cli.terminal import Messages, ProgressBars, say
from citance.core.errors import CitanceError
from citance.core.progress import reporting_to
from citance.resources.parser import keep_torch_from_spacy

_INTERRUPTED, _PIPE_CLOSED = 130, 141  # as a shell reports SIGINT and SIGPIPE


def main(arguments: list[str] | None = None) -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=stream.encoding if stream.isatty() else "utf-8", errors="replace")
    logger = logging.getLogger("citance")
    logger.setLevel(logging.INFO)
    logger.handlers = [Messages()]
    keep_torch_from_spacy()
    sys.exit(_exit_code(sys.argv[1:] if arguments is None else arguments))


def _exit_code(arguments: list[str]) -> int:
    try:
        try:
            with reporting_to(ProgressBars()):
                _run(arguments)
        finally:
            sys.stdout.flush()
    except CitanceError as error:
        say(f"Error: {error}")
        return 2
    except KeyboardInterrupt:
        say("Stopped. What was finished is kept; run the command again to do the rest.")
        return _INTERRUPTED
    except OSError as error:
        if error.errno not in (errno.EPIPE, errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python tries again as it exits
        if error.errno == errno.EPIPE:  # the reader has all that it wants, as `head` does
            return _PIPE_CLOSED
        say(
            f"Error: Cannot write {error.filename or 'the output'}: {error.strerror}. Free some space and run it again."
        )
        return 2
    return 0


def _run(arguments: list[str]) -> None:
    if not take_shortcut(arguments):
        from citance.cli.commands import run

        run(arguments)
