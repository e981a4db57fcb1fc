"""Serves the playground and the two API explorers, which are static files."""

from collections.abc import Awaitable, Callable
from pathlib import Path

from fastapi import FastAPI
from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.staticfiles import StaticFiles

_WEB = Path(__file__).resolve().parent.parent / "web"


def page(name: str) -> Response:
    return FileResponse(_WEB / name)


def mount(app: FastAPI) -> None:
    def serving(name: str) -> Callable[[Request], Awaitable[Response]]:
        async def endpoint(request: Request) -> Response:
            return page(name)

        return endpoint

    app.add_route("/", serving("index.html"), ["GET"], include_in_schema=False)
    app.add_route("/docs", serving("docs.html"), ["GET"], include_in_schema=False)
    app.mount("/web", StaticFiles(directory=_WEB, check_dir=False))
