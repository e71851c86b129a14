"""Serving the app beside the bot, on its event loop."""

import asyncio
import socket
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager

import uvicorn
from fastapi import FastAPI

from bot.config import WebSettings
from core.errors import UserError

_SECONDS_TO_FINISH = 2


class _Server(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """The bot decides when to stop."""
        yield


@asynccontextmanager
async def serving(app: FastAPI, settings: WebSettings) -> AsyncIterator[str]:
    """Gives the address on this machine."""
    try:
        family = socket.AF_INET6 if ":" in settings.host else socket.AF_INET
        listener = socket.create_server((settings.host, settings.port), family=family)
    except OSError as error:
        raise UserError(
            f"Cannot serve the page on {settings.host}:{settings.port} ({error.strerror}). Set web.port or web.host."
        ) from None
    # An access log would hold the links, which are secrets.
    config = uvicorn.Config(
        app,
        log_config=None,
        access_log=False,
        server_header=False,
        ws="none",
        timeout_graceful_shutdown=_SECONDS_TO_FINISH,
    )
    server = _Server(config)
    task = asyncio.create_task(server.serve([listener]))
    try:
        yield WebSettings(host=settings.host, port=listener.getsockname()[1]).base_url
    finally:
        server.should_exit = True
        await task
