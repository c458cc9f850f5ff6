"""Timing, for the benchmarks."""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from statistics import median


def seconds(work: Callable[[], object], repeats: int = 1) -> float:
    """The median wall time."""
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return median(times)


def citance(*arguments: object) -> list[str]:
    return [sys.executable, "-m", "citance", *map(str, arguments)]


def run(command: list[str]) -> tuple[float, float]:
    """A command's wall time, and its peak resident memory in MB."""
    # A child's peak starts at its parent's size, so a small process stands between.
    between = (
        "import os, sys; *_, status, used = os.wait4(os.spawnv(os.P_NOWAIT, sys.argv[1], sys.argv[1:]), 0)"
    )
    report = "print(status, used.ru_maxrss, file=sys.stderr)"
    started = time.perf_counter()
    with open(os.devnull, "w") as nowhere:  # noqa: PTH123
        said = subprocess.run(
            [sys.executable, "-c", f"{between}; {report}", *command], stdout=nowhere, stderr=subprocess.PIPE
        ).stderr
    status, kilobytes = map(int, said.split()[-2:])
    if status:
        raise RuntimeError(said.decode())
    return time.perf_counter() - started, kilobytes / 1024


def quietly(command: list[str]) -> None:
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)


def without_memo() -> None:
    os.environ["CITANCE_MEMO_ROWS"] = "0"
