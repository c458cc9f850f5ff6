"""What the routes share: the server's state, and how results and errors become responses."""

from typing import Annotated, Any

from fastapi import Depends, Query, Request
from fastapi.responses import JSONResponse

from citance.core.errors import CitanceError, LibraryError, NotFoundError, ResourceError, UsageError
from citance.core.records import Row
from citance.text.cleaning import clean
from citance.web.jobs import Job, Jobs
from citance.web.schemas import JobView, rows_of
from citance.web.shelf import Shelf

_STATUSES = {NotFoundError: 404, ResourceError: 424, LibraryError: 503}


async def _shelf(request: Request) -> Shelf:
    shelf: Shelf = request.app.state.shelf
    return shelf


async def _jobs(request: Request) -> Jobs:
    jobs: Jobs = request.app.state.jobs
    return jobs


TheShelf = Annotated[Shelf, Depends(_shelf)]
TheJobs = Annotated[Jobs, Depends(_jobs)]
Wait = Annotated[bool, Query(description="If false, answer at once with 202 and a job to follow.")]


def documented(kind: type[Row], job: bool = True) -> dict[str, Any]:
    """A route's options for answering with rows of this kind."""
    return {"response_model": rows_of(kind), "responses": {202: {"model": JobView}} if job else {}}


def problem(status: int, cause: str) -> JSONResponse:
    return JSONResponse({"detail": clean(cause)[:2000]}, status)


def refusal(error: CitanceError) -> JSONResponse:
    return problem(
        next((status for kind, status in _STATUSES.items() if isinstance(error, kind)), 422), str(error)
    )


def view_of(job: Job) -> JobView:
    view = JobView(id=job.id, state=job.state, title=job.title)
    if view.state == "done":
        results = job.outcome.result()
        view.rows, view.failures = results.to_dicts(), list(results.failures)
    elif view.state == "failed":
        error = job.outcome.exception()
        view.error = (
            clean(str(error))
            if isinstance(error, CitanceError)
            else "It failed unexpectedly; see the server's log."
        )
    elif steps := job.steps[-1:]:
        view.step, view.done, view.total = steps[0].description, steps[0].done, steps[0].total
    return view


async def answer(job: Job, wait: bool = True) -> JSONResponse:
    if not wait:
        return JSONResponse(view_of(job).model_dump(), 202, {"location": f"/api/jobs/{job.id}"})
    results = await job.results()
    if results.failures and not results:
        raise UsageError(" ".join(results.failures))
    headers = {"x-job": job.id, "x-failures": str(len(results.failures))}
    return JSONResponse(results.to_dicts(), headers=headers)
