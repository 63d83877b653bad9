"""Puts the routes, the pages and the guard together."""

import mimetypes
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, JSONResponse
from fastapi.staticfiles import StaticFiles

from namesakes import __version__
from namesakes.errors import BusyError, NamesakesError, NotFoundError, StaleError
from namesakes.web.guard import Access, Guard
from namesakes.web.routes import (
    adding,
    correcting,
    exporting,
    finding,
    reading,
    reconciling,
    screening,
)
from namesakes.web.site import Site

_STATIC = Path(__file__).parent / "static"
_ABOUT = (
    "Offsets count Unicode code points, end exclusive. An entity's retired id leads to its heir. "
    'An error is {"detail": "the cause"}, with "stale": true if the client must look again.'
)


def create_app(site: Site, access: Access) -> FastAPI:
    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        try:
            site.jobs.resume()
            yield
        finally:
            site.jobs.close()

    app = FastAPI(
        title="Namesakes",
        version=__version__,
        description=_ABOUT,
        docs_url=None,  # FastAPI's own pages load their scripts from another host
        redoc_url=None,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
        generate_unique_id_function=lambda route: route.name,
        lifespan=lifespan,
    )
    app.state.site, app.state.access = site, access
    for module in (reading, finding, correcting, adding, screening, exporting):
        app.include_router(module.router, prefix="/api")
    for router in reconciling.ROUTERS:
        app.include_router(router)

    @app.get("/", include_in_schema=False)
    async def page() -> FileResponse:
        return FileResponse(_STATIC / "index.html")

    mimetypes.add_type("text/javascript", ".js")  # Windows may have it as plain text
    app.mount("/static", StaticFiles(directory=_STATIC))
    app.exception_handler(NamesakesError)(_refusal)
    app.exception_handler(RequestValidationError)(_invalid)
    app.add_middleware(Guard, access=access)
    return app


async def _refusal(_: Request, error: NamesakesError) -> JSONResponse:
    if isinstance(error, StaleError):
        return _error(409, str(error), stale=True)
    statuses: dict[type, int] = {NotFoundError: 404, BusyError: 409}
    return _error(statuses.get(type(error), 400), str(error))


async def _invalid(_: Request, error: RequestValidationError) -> JSONResponse:
    """In words, and without the input, which may be huge."""
    faults = (
        f"{'.'.join(map(str, f['loc'][1:] or f['loc']))}: {f['msg']}" for f in error.errors()[:5]
    )
    return _error(422, "; ".join(faults))


def _error(status: int, detail: str, **more: object) -> JSONResponse:
    return JSONResponse({"detail": detail.encode(errors="replace").decode(), **more}, status)
