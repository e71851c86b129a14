"""The web app, put together."""

import asyncio
import shutil
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from importlib.metadata import version

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from adapters.base import Adapter
from bot.config import Settings
from bot.web import actions, admin, editor, imports, members, pictures, sharing
from bot.web.guards import Guard
from bot.web.pages import language_for, render
from bot.web.refusals import explain
from bot.web.site import Site
from bot.web.uploads import uploads_folder
from bot.wording import say
from core.errors import UserError
from core.loading import Models
from core.store.store import Store


def make_app(settings: Settings, store: Store, models: Models, adapters: Sequence[Adapter]) -> FastAPI:
    site = Site(settings, store, models)

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        # What a killed process left behind.
        shutil.rmtree(uploads_folder(settings), ignore_errors=True)
        yield
        await asyncio.gather(*(upload.stop() for upload in site.uploads.values()))

    # FastAPI's own documentation pages load scripts from other sites.
    app = FastAPI(title="groupfaq", version=version("groupfaq"), docs_url=None, redoc_url=None, lifespan=lifespan)
    app.state.site = site
    app.middleware("http")(Guard())
    app.mount("/static", StaticFiles(packages=[("bot.web", "static")]))
    for part in (members, pictures, admin, actions, editor, imports, sharing):
        app.include_router(part.router)
    for error in (HTTPException, RequestValidationError, UserError):
        app.add_exception_handler(error, explain)

    @app.get("/", include_in_schema=False)
    async def front(request: Request) -> Response:
        return render(request, "message", text=say(language_for(request), "web.front"))

    @app.get("/health", summary="Whether each platform is connected; status 503 if one is not, or on a fault")
    async def health() -> JSONResponse:
        """The reasons name accounts and hosts, so they are only in the log."""
        states = {adapter.name: "connected" if adapter.state.ok else "down" for adapter in adapters}
        healthy = all(adapter.state.ok for adapter in adapters) and not store.faults
        return JSONResponse({"ok": healthy, "platforms": states}, 200 if healthy else 503)

    return app
