"""The routes that read the library and answer at once."""

import asyncio
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import JSONResponse

from citance.core.records import Paper, Sentence
from citance.core.results import Hit, Results
from citance.library import SEARCH_METHOD, Library
from citance.retrieval.registry import METHODS
from citance.stance.methods import STANCE_METHODS
from citance.web import limits
from citance.web.answers import TheJobs, TheShelf, documented
from citance.web.jobs import Job
from citance.web.schemas import Count, Method, Name, Text

router = APIRouter(prefix="/api")


@router.get("/library")
def about(shelf: TheShelf) -> dict[str, Any]:
    """The library's size, the methods on offer, and the limits on requests."""
    papers = library.papers() if (library := shelf.library_if_any()) else ()
    return {
        "papers": len(papers),
        "sentences": sum(paper.sentence_count for paper in papers),
        "methods": [name for name in METHODS if name != "trained"],
        "stance_methods": STANCE_METHODS,
        "limits": {name.lower(): value for name, value in vars(limits).items() if name.startswith("MAX_")},
    }


@router.get("/search", **documented(Hit, job=False))
async def search(
    shelf: TheShelf,
    jobs: TheJobs,
    request: Request,
    q: Annotated[Text, Query(description='Words, and "exact phrases".')],
    k: Count = 10,
    offset: Annotated[int, Query(ge=0, le=limits.MAX_OFFSET)] = 0,
    by: Literal["sentence", "paper"] = "sentence",
    paper: Annotated[list[Name], Query(max_length=limits.MAX_BATCH)] = [],  # noqa: B006 (FastAPI copies it)
    section: Name | None = None,
    method: Method = SEARCH_METHOD,
    context: Annotated[
        bool, Query(description="Add the keys before and after: the sentences around.")
    ] = False,
) -> JSONResponse:
    """The sentences, or papers, that best match a text."""

    def find() -> Results[Hit]:
        if (library := shelf.library_if_any()) is None:
            return Results(Hit, [])
        return library.search(q, k=offset + k, by=by, paper=paper, section=section, method=method)[offset:]

    if method == SEARCH_METHOD:
        hits = await asyncio.get_running_loop().run_in_executor(request.app.state.searchers, find)
    else:  # re-ranking may load a model
        hits = await jobs.submit("questions", Job(find)).results()
    if context and hits:
        return JSONResponse(await run_in_threadpool(lambda: _in_context(shelf.library(), hits)))
    return JSONResponse(hits.to_dicts())


def _in_context(library: Library, hits: Results[Hit]) -> list[dict[str, Any]]:
    rows = hits.to_dicts()
    for paper in {hit.paper for hit in hits}:
        sentences = library.show(paper)
        positions = {sentence.n: position for position, sentence in enumerate(sentences)}
        for row in (row for row in rows if row["paper"] == paper):
            at = positions.get(row["n"], len(sentences) + 1)
            for side, near in (
                ("before", sentences[max(0, at - 1) : at]),
                ("after", sentences[at + 1 : at + 2]),
            ):
                row[side] = next((s.text for s in near if s.section == row["section"]), None)
    return rows


@router.get("/papers", **documented(Paper, job=False))
def papers(
    shelf: TheShelf,
    q: Annotated[str, Query(max_length=1000, description="A part of the id, the title or an author.")] = "",
    limit: Annotated[int, Query(ge=1, le=limits.MAX_PAPERS)] = limits.MAX_PAPERS,
    offset: Annotated[int, Query(ge=0)] = 0,
) -> JSONResponse:
    """The library's papers, by id. The header X-Total-Count says how many there are in all."""
    stored = library.papers() if (library := shelf.library_if_any()) else ()
    found = [p for p in stored if q.casefold() in " ".join([p.id, p.title, *p.authors]).casefold()]
    return JSONResponse(
        [p.to_dict() for p in found[offset : offset + limit]], headers={"x-total-count": str(len(found))}
    )


@router.get("/paper")
def paper(shelf: TheShelf, paper: Name) -> dict[str, Any]:
    """One row of /api/papers, by its id, its DOI or a part of its title."""
    return shelf.library().paper(paper).to_dict()


@router.get("/show", **documented(Sentence, job=False))
def show(shelf: TheShelf, paper: Name) -> JSONResponse:
    """A paper's sentences."""
    return JSONResponse(shelf.library().show(paper).to_dicts())


@router.get("/page", response_class=Response, responses={200: {"content": {"image/png": {}}}})
async def page(
    shelf: TheShelf,
    request: Request,
    paper: Name,
    n: int,
    page: Annotated[int | None, Query(ge=1, le=10_000)] = None,
) -> Response:
    """The PDF's page on which sentence n begins, or another page, with the sentence marked."""

    def draw() -> bytes:
        return shelf.library().page(paper, n, page=page)

    return Response(
        await asyncio.get_running_loop().run_in_executor(request.app.state.painters, draw),
        media_type="image/png",
    )
