"""The FastAPI app: the API, and the pages that call it."""

import mimetypes
from collections.abc import AsyncIterator, Collection
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles

from citance import __version__
from citance.core.errors import CitanceError
from citance.web import asking, reading
from citance.web.answers import problem, refusal
from citance.web.guard import COOKIE, Guard, session_of
from citance.web.jobs import Jobs
from citance.web.schemas import Problem
from citance.web.shelf import Shelf

_STATIC = Path(__file__).with_name("static")
_VIEWS = ("", "search", "evidence", "stance", "link", "check", "library", "paper", "docs")


def create_app(
    location: str, token: str = "", hosts: Collection[str] = (), uploads: Path | None = None
) -> FastAPI:
    shelf = Shelf(location, uploads)

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        # A folder is searched in Python, where more threads only contend; a cluster is waited for.
        with (
            ThreadPoolExecutor(16 if "://" in location else 2) as searchers,
            ThreadPoolExecutor(2) as painters,
        ):
            app.state.searchers, app.state.painters = searchers, painters
            yield
        shelf.close()

    # FastAPI's own documentation pages load scripts from the internet, so /docs is one of the views.
    app = FastAPI(title="Citance", version=__version__, docs_url=None, redoc_url=None, lifespan=lifespan)
    app.state.shelf, app.state.jobs = shelf, Jobs()
    app.add_middleware(Guard, token=token, hosts={host.lower() for host in hosts})
    app.exception_handler(CitanceError)(lambda request, error: refusal(error))
    app.exception_handler(RequestValidationError)(_invalid)
    for router in (reading.router, asking.router):
        app.include_router(
            router, responses={"4XX": {"model": Problem, "description": "The cause, and what to do."}}
        )

    @app.post("/api/session", status_code=204)
    async def session(request: Request, response: Response) -> None:
        """Trade the token for a cookie, with which a browser can also fetch pictures and downloads."""
        secure = request.headers.get("origin", "").startswith("https:")
        response.set_cookie(COOKIE, session_of(token), httponly=True, samesite="strict", secure=secure)

    @app.get("/health")
    async def health() -> dict[str, str]:
        """Needs no token, and says nothing of the library."""
        return {"status": "ok"}

    for view in _VIEWS:
        app.get(f"/{view}", include_in_schema=False)(_page)
    mimetypes.add_type("text/javascript", ".js")  # Windows' registry may say otherwise
    app.mount("/static", StaticFiles(directory=_STATIC))
    return app


async def _page() -> FileResponse:
    return FileResponse(_STATIC / "index.html")


def _invalid(request: Request, error: RequestValidationError) -> Response:
    causes = (
        f"{'.'.join(map(str, each['loc'][1:] or each['loc']))}: {each['msg'].removeprefix('Value error, ').rstrip('.')}."
        for each in error.errors()[:3]
    )
    return problem(422, " ".join(causes))
