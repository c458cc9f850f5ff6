"""Messages and progress bars, which go to stderr."""

import logging
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from citance.core.progress import Advance
from citance.text.cleaning import clean

if TYPE_CHECKING:
    from rich.progress import Progress, TaskID

_PATIENCE_SECONDS = 0.5
_LOG_EVERY_SECONDS = 15


def say(message: str) -> None:
    print(clean(message), file=sys.stderr)


class Messages(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(("Warning: " if record.levelno >= logging.WARNING else "") + record.getMessage())


class ProgressBars:
    """Shows a bar once work has lasted a moment. Without a terminal it prints a line now and then."""

    def __init__(self) -> None:
        self._display: Progress | None = None
        self._logged = time.monotonic()

    @contextmanager
    def __call__(self, description: str, total: int | None) -> Iterator[Advance]:
        started, done = time.monotonic(), 0
        bar: TaskID | None = None

        def advance(steps: int) -> None:
            nonlocal done, bar
            done += steps
            now = time.monotonic()
            if not sys.stderr.isatty():
                if now - max(started, self._logged) > _LOG_EVERY_SECONDS:
                    say(f"{description}: {done:,}" + (f" of {total:,}" if total else ""))
                    self._logged = now
            elif now - started > _PATIENCE_SECONDS:
                bar = self._shown().add_task(clean(description), total=total) if bar is None else bar
                self._shown().update(bar, completed=done)

        try:
            yield advance
        finally:
            if bar is not None and self._display is not None:
                self._display.remove_task(bar)
                if not self._display.tasks:
                    self._display.stop()
                    self._display = None

    def _shown(self) -> "Progress":
        if self._display is None:
            from rich import console, progress

            self._display = progress.Progress(
                progress.TextColumn("{task.description}", markup=False),
                progress.BarColumn(),
                progress.MofNCompleteColumn(),
                progress.TimeRemainingColumn(),
                console=console.Console(stderr=True),
                transient=True,
                redirect_stdout=False,
            )
            self._display.start()
        return self._display
