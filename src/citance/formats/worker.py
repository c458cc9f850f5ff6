"""A process that reads papers: a path and a function come in, and the result or an error goes out."""

import logging
import os
import pickle
import sys
from collections.abc import Callable
from logging.handlers import BufferingHandler
from pathlib import Path
from typing import TypeVar

from citance.core.errors import CitanceError, FileError

T = TypeVar("T")


def read_or_explain(path: Path, read: Callable[[Path], T]) -> T | CitanceError:
    try:
        return read(path)
    except CitanceError as error:
        return error
    except Exception as error:  # one odd file must not stop a batch, even if the fault is a reader's
        remedy = "Save it in another format, and please report this"
        return FileError(path, f"reading it failed ({type(error).__name__})", remedy)


def serve() -> None:
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # what a library prints must not pass for an answer
    logging.getLogger("citance").addHandler(warnings := BufferingHandler(capacity=1000))
    while True:  # until the parent goes, which raises EOFError
        outcome = read_or_explain(*pickle.load(sys.stdin.buffer))
        pickle.dump((outcome, [record.getMessage() for record in warnings.buffer]), answers)
        answers.flush()
        warnings.flush()
