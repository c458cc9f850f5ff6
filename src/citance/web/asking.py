"""The routes whose work goes through the queues, and those that follow it there."""

import io
from functools import partial
from typing import Annotated, Any, cast

from fastapi import APIRouter, File, Response, UploadFile
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import JSONResponse

from citance.core.errors import UsageError
from citance.core.results import Addition, Check, CitedSentence, Evidence, Link, Results, Stance
from citance.formats.report import report_page
from citance.formats.rows import write_csv
from citance.library import LINK_METHOD, judge_claims
from citance.web.answers import TheJobs, TheShelf, Wait, answer, documented, view_of
from citance.web.jobs import Job, Jobs
from citance.web.schemas import EvidenceRequest, JobView, LinkRequest, Method, Name, StanceRequest
from citance.web.uploads import Upload

router = APIRouter(prefix="/api")

Files = Annotated[list[UploadFile], File(default_factory=list)]
OneFile = Annotated[UploadFile | None, File(description="The same as `files`, for one.")]


@router.post("/link", **documented(Link))
async def link(shelf: TheShelf, jobs: TheJobs, asked: LinkRequest, wait: Wait = True) -> JSONResponse:
    """The sentences of a paper that a citing sentence points to."""
    if asked.text and not asked.paper:
        raise UsageError("No paper is named. Give the cited paper's id as `paper`.")

    def work() -> Results[Link]:
        cited = (asked.paper, asked.text) if asked.paper and asked.text else (asked.queries(),)
        return shelf.library().link(
            *cited, k=asked.k, method=asked.method, facets=asked.facets, context=asked.context
        )

    return await answer(jobs.submit("questions", Job(work)), wait)


@router.post("/evidence", **documented(Evidence))
async def evidence(shelf: TheShelf, jobs: TheJobs, asked: EvidenceRequest, wait: Wait = True) -> JSONResponse:
    """Papers for, against and unclear on a factual claim."""

    def work() -> Results[Evidence]:
        claims = asked.text or asked.queries()
        return shelf.library().evidence(
            claims, paper=asked.paper, marker=asked.marker, k=asked.k, method=asked.method
        )

    return await answer(jobs.submit("questions", Job(work)), wait)


@router.post("/stance", **documented(Stance))
async def stance(shelf: TheShelf, jobs: TheJobs, asked: StanceRequest, wait: Wait = True) -> JSONResponse:
    """Pro or Con on a topic, for the claims given or else for the library's sentences."""

    def work() -> Results[Stance]:
        judge = library.stance if (library := shelf.library_if_any()) else judge_claims
        return judge(asked.topic, asked.claims or None, **asked.model_dump(exclude={"topic", "claims"}))

    return await answer(jobs.submit("questions", Job(work)), wait)


@router.get("/cited", **documented(CitedSentence))
async def cited(shelf: TheShelf, jobs: TheJobs, paper: Name, wait: Wait = True) -> JSONResponse:
    """A paper's sentences by how often the library's other papers cite them."""
    return await answer(jobs.submit("questions", Job(lambda: shelf.library().cited(paper))), wait)


@router.post("/check", **documented(Check))
async def check(
    shelf: TheShelf,
    jobs: TheJobs,
    files: Files,
    file: OneFile = None,
    method: Method = LINK_METHOD,
    wait: Wait = True,
) -> JSONResponse:
    """Each citation of a manuscript against the cited paper. Send it with any .tex and .bib files that it needs."""
    library = await run_in_threadpool(shelf.library)
    upload = await run_in_threadpool(Upload.saved, _sent(files, file))
    title = next(iter(upload.papers()), upload.files[0]).name
    return await answer(
        _submitted(jobs, Job(partial(upload.check_against, library, method), title), upload), wait
    )


@router.post("/papers", **documented(Addition))
async def add(
    shelf: TheShelf, jobs: TheJobs, files: Files, file: OneFile = None, wait: Wait = True
) -> JSONResponse:
    """Add papers. There is a row for each, and for each file that could not be read."""
    upload = await run_in_threadpool(Upload.saved, _sent(files, file), shelf.uploads())
    return await answer(
        _submitted(jobs, Job(lambda: upload.add_to(shelf.library(create=True))), upload), wait
    )


def _sent(files: list[UploadFile], file: UploadFile | None) -> list[tuple[str, Any]]:
    return [(sent.filename or "", sent.file) for sent in (*files, file) if sent]


def _submitted(jobs: Jobs, job: Job, upload: Upload) -> Job:
    try:
        return jobs.submit("files", job)
    except Exception:
        upload.discard()
        raise


@router.get("/jobs/{job}")
async def job(jobs: TheJobs, job: str) -> JobView:
    """How far a job is, and its rows once it is done."""
    return view_of(jobs[job])


@router.delete("/jobs/{job}", status_code=204)
async def cancel(jobs: TheJobs, job: str) -> None:
    """Stop a job at its next step."""
    jobs[job].cancelled = True


@router.get("/jobs/{job}/rows.csv", response_class=Response, responses={200: {"content": {"text/csv": {}}}})
def rows(jobs: TheJobs, job: str) -> Response:
    """A finished job's rows, for a spreadsheet."""
    results, text = jobs.finished(job).outcome.result(), io.StringIO()
    write_csv(results.to_dicts(), results.keys, text)
    return _download(
        f"\ufeff{text.getvalue()}", "citance.csv", "text/csv"
    )  # the mark tells Excel that it is UTF-8


@router.get(
    "/jobs/{job}/report.html", response_class=Response, responses={200: {"content": {"text/html": {}}}}
)
def report(jobs: TheJobs, job: str) -> Response:
    """A finished check as one page to pass on."""
    if (results := (finished := jobs.finished(job)).outcome.result()).keys != Check.KEYS:
        raise UsageError("Only a check has a report.")
    return _download(report_page(cast(Results[Check], results), finished.title), "check.html", "text/html")


def _download(content: str, name: str, media: str) -> Response:
    return Response(
        content, media_type=media, headers={"content-disposition": f'attachment; filename="{name}"'}
    )
