"""Progress of long work. Silent unless a front end installs a reporter."""

from collections.abc import Callable, Iterable, Iterator, Sized
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from typing import TypeAlias, TypeVar

T = TypeVar("T")
Advance: TypeAlias = Callable[[int], None]
Reporter: TypeAlias = Callable[[str, int | None], AbstractContextManager[Advance]]

_reporter: ContextVar[Reporter | None] = ContextVar("reporter", default=None)


@contextmanager
def reporting_to(reporter: Reporter) -> Iterator[None]:
    token = _reporter.set(reporter)
    try:
        yield
    finally:
        _reporter.reset(token)


def task(description: str, total: int | None = None) -> AbstractContextManager[Advance]:
    """A piece of work; call what it yields with the number of steps just done."""
    reporter = _reporter.get()
    return reporter(description, total) if reporter else nullcontext(lambda steps: None)


def track(items: Iterable[T], description: str) -> Iterator[T]:
    with task(description, len(items) if isinstance(items, Sized) else None) as advance:
        for item in items:
            yield item
            advance(1)
