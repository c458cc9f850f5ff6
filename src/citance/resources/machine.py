"""What this machine has, and numbers set in its environment."""

import os
from contextlib import suppress

from citance.core.errors import UsageError


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def number_setting(variable: str, default: int, least: int = 1) -> int:
    if not (given := os.environ.get(variable, "").strip()):
        return default
    if not (given.isdecimal() and least <= int(given) <= 1_000_000):
        raise UsageError(f"{variable} is {given!r}. Set it to a whole number, at least {least}.")
    return int(given)


def release_memory() -> None:
    """glibc keeps what was freed, in pieces too scattered to use again, unless it is told to give it back."""
    import ctypes

    with suppress(AttributeError, OSError, TypeError):
        ctypes.CDLL(None).malloc_trim(0)
