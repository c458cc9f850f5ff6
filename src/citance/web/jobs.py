"""Work that takes a while: done one at a time, in a bounded queue, with its progress on show."""

import asyncio
import logging
import queue
import secrets
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias

from starlette.exceptions import HTTPException

from citance.core.errors import CitanceError, NotFoundError, UsageError
from citance.core.progress import Advance, reporting_to
from citance.core.results import Results
from citance.web.limits import MAX_WAITING

logger = logging.getLogger(__name__)

# A question should not wait behind a manuscript or a folder of PDFs.
Lane: TypeAlias = Literal["questions", "files"]
_KEPT = 200


@dataclass(eq=False)
class Step:
    description: str
    total: int | None
    done: int = 0


@dataclass(eq=False)
class Job:
    work: Callable[[], Results[Any]]
    title: str = ""
    id: str = field(default_factory=lambda: secrets.token_hex(12))
    outcome: Future[Results[Any]] = field(default_factory=Future)
    steps: list[Step] = field(default_factory=list)
    cancelled: bool = False

    @property
    def state(self) -> Literal["waiting", "running", "done", "failed"]:
        if not self.outcome.done():
            return "running" if self.outcome.running() else "waiting"
        return "failed" if self.outcome.exception() else "done"

    async def results(self) -> Results[Any]:
        """Waits for them. A client that hangs up meanwhile does not cancel the work."""
        return await asyncio.shield(asyncio.wrap_future(self.outcome))

    def run(self) -> None:
        self.outcome.set_running_or_notify_cancel()
        try:
            with reporting_to(self._report):
                self.outcome.set_result(self.work())
        except Exception as error:
            if not isinstance(error, CitanceError):
                logger.exception("A job failed: %r", error)
            self.outcome.set_exception(error)

    @contextmanager
    def _report(self, description: str, total: int | None) -> Iterator[Advance]:
        step = Step(description, total)

        def advance(steps: int) -> None:
            if self.cancelled:
                raise _CancelledError("It was cancelled.")
            step.done += steps

        advance(0)
        self.steps.append(step)
        try:
            yield advance
        finally:
            self.steps.remove(step)


class _CancelledError(CitanceError):
    """Not a `UsageError`, which a batch would note and go on from."""


class Jobs:
    def __init__(self) -> None:
        self._queues: dict[Lane, queue.Queue[Job]] = {}
        self._jobs: dict[str, Job] = {}
        self._lock = threading.Lock()

    def submit(self, lane: Lane, job: Job) -> Job:
        with self._lock:
            if lane not in self._queues:
                self._queues[lane] = queue.Queue(MAX_WAITING)
                threading.Thread(target=_work_through, args=[self._queues[lane]], daemon=True).start()
            try:
                self._queues[lane].put_nowait(job)
            except queue.Full:
                cause = f"{MAX_WAITING} jobs are waiting already. Try again in a moment."
                raise HTTPException(429, cause, {"retry-after": "5"}) from None
            self._jobs[job.id] = job
            # Questions are many and cheap to ask again, so a checked manuscript outlasts them.
            finished = sorted(
                (old for old in self._jobs.values() if old.outcome.done()), key=lambda old: bool(old.title)
            )
            for old in finished[: max(0, len(self._jobs) - _KEPT)]:
                del self._jobs[old.id]
        return job

    def __getitem__(self, name: str) -> Job:
        if (job := self._jobs.get(name)) is None:
            raise NotFoundError(
                "That result is no longer kept: the server has restarted, or done much since. Run it again."
            )
        return job

    def finished(self, name: str) -> Job:
        if (job := self[name]).state != "done":
            raise UsageError(f"That job is {job.state}, so it has no rows.")
        return job


def _work_through(jobs: "queue.Queue[Job]") -> None:
    while True:
        jobs.get().run()
