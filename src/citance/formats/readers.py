"""Reading papers in other processes: on every core, and where a file that hangs or crashes PDFium harms nothing.

They are plain subprocesses. `multiprocessing` would either fork a process that has threads, or import the
caller's script again.
"""

import logging
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import IO, Self, TypeVar, cast

from citance.core.errors import CitanceError, FileError
from citance.formats.limits import MEGABYTE
from citance.resources.machine import core_count, number_setting

logger = logging.getLogger(__name__)

T = TypeVar("T")

_PROGRAM = "import sys; sys.path[:] = sys.argv[1:]; from citance.formats.worker import serve; serve()"
_SECONDS, _SECONDS_PER_MEGABYTE = 60, 10
_REPAIR = "Repair it, as with `qpdf in.pdf out.pdf`, or print it to a new PDF"


class Readers:
    def __init__(self) -> None:
        self._threads = ThreadPoolExecutor(number_setting("CITANCE_WORKERS", core_count()))
        self._timeout = number_setting("CITANCE_READ_TIMEOUT", 0)
        self._processes: dict[int, subprocess.Popen[bytes]] = {}
        self._lock, self._closed = threading.Lock(), False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        with self._lock:
            self._closed = True
            for process in self._processes.values():
                process.kill()
        self._threads.shutdown(cancel_futures=True)
        for process in self._processes.values():
            _dispose(process)

    def submit(self, path: Path, read: Callable[[Path], T]) -> Future[T]:
        return self._threads.submit(self._read, path, read)

    def _own_process(self) -> subprocess.Popen[bytes]:
        with self._lock:
            if self._closed:
                raise CitanceError("Reading was stopped.")
            if (thread := threading.get_ident()) not in self._processes:
                self._processes[thread] = subprocess.Popen(
                    [sys.executable, "-c", _PROGRAM, *sys.path],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.DEVNULL,
                    env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
                )
            return self._processes[thread]

    def _read(self, path: Path, read: Callable[[Path], T]) -> T:
        process, seconds = self._own_process(), self._timeout or _time_allowed(path)
        requests, answers = cast(IO[bytes], process.stdin), cast(IO[bytes], process.stdout)
        late = threading.Event()

        def give_up() -> None:
            late.set()
            process.kill()

        timer = threading.Timer(seconds, give_up)
        timer.start()
        try:
            pickle.dump((path, read), requests)
            requests.flush()
            outcome, warnings = pickle.load(answers)
        except (EOFError, OSError, pickle.UnpicklingError):
            with self._lock:
                _dispose(self._processes.pop(threading.get_ident()))
            if late.is_set():
                remedy = f"{_REPAIR}; if it is only very large, set CITANCE_READ_TIMEOUT to more seconds"
                raise FileError(path, f"reading it was stopped after {seconds:.0f} s", remedy) from None
            raise FileError(
                path, f"it crashed the reader (exit code {process.returncode})", _REPAIR
            ) from None
        finally:
            timer.cancel()
        for warning in warnings:
            logger.warning("%s", warning)
        if isinstance(outcome, CitanceError):
            raise outcome
        return cast(T, outcome)


def read_apart(path: Path, read: Callable[[Path], T]) -> T:
    with Readers() as readers:
        return readers.submit(path, read).result()


def _time_allowed(path: Path) -> float:
    with suppress(OSError):
        return _SECONDS + _SECONDS_PER_MEGABYTE * path.stat().st_size / MEGABYTE
    return _SECONDS


def _dispose(process: subprocess.Popen[bytes]) -> None:
    process.kill()
    with suppress(OSError), process:  # closes its pipes and waits for it
        pass
