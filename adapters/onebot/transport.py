"""Opening the WebSocket: to the program's server, or, in reverse, by waiting for the program to connect."""

import asyncio
import hmac
from collections.abc import AsyncIterator, Callable
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from http import HTTPStatus
from urllib.parse import parse_qs, urlsplit

from websockets.asyncio.client import connect
from websockets.asyncio.connection import Connection as WebSocket
from websockets.asyncio.server import ServerConnection, serve
from websockets.http11 import Request, Response

from adapters.connection import Interrupted
from adapters.settings import OneBotSettings, host_and_port

_MAX_FRAME_BYTES = 16 * 2**20


def opened(
    settings: OneBotSettings, tell: Callable[[str], None], patience: float | None
) -> AbstractAsyncContextManager[WebSocket]:
    """In reverse, `tell` hears why there is no connection yet, and the wait ends after `patience` seconds."""
    token = settings.token.get_secret_value()
    if settings.listen:
        return _Listener(token, tell).accepted(settings.listen, patience)
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    # The system's proxy is not used: the program is nearby, and the token would pass through it.
    return connect(settings.url, additional_headers=headers, proxy=None, max_size=_MAX_FRAME_BYTES)


class _Listener:
    """Takes one connection. Whoever holds it can speak as any admin, so the token is always checked."""

    def __init__(self, token: str, tell: Callable[[str], None]) -> None:
        self._token, self._tell = token.encode(), tell
        self._first: asyncio.Future[WebSocket] = asyncio.get_running_loop().create_future()
        self._why = ""

    @asynccontextmanager
    async def accepted(self, address: str, patience: float | None) -> AsyncIterator[WebSocket]:
        try:
            server = await serve(
                self._hold, *host_and_port(address), process_request=self._vet, max_size=_MAX_FRAME_BYTES
            )
        except OSError as error:
            cure = "Stop the program that uses it, such as `groupfaq run`, or change onebot.listen"
            raise Interrupted(f"cannot listen on {address} ({error.strerror}). {cure}") from None
        async with server:
            self._note(f"no OneBot program has connected. Point its reverse WebSocket at ws://{address}")
            await asyncio.wait([self._first], timeout=patience)
            if not self._first.done():
                raise Interrupted(self._why)
            yield self._first.result()

    async def _hold(self, connection: ServerConnection) -> None:
        if not self._first.done():
            self._first.set_result(connection)
            await connection.wait_closed()

    def _vet(self, connection: ServerConnection, request: Request) -> Response | None:
        tokens = [header.rpartition(" ")[2] for header in request.headers.get_all("Authorization")]
        tokens += parse_qs(urlsplit(request.path).query).get("access_token", [])
        if not any(hmac.compare_digest(token.encode(errors="replace"), self._token) for token in tokens):
            self._note("a program connected without the right token. Give it the same as onebot.token")
            return connection.respond(HTTPStatus.FORBIDDEN if tokens else HTTPStatus.UNAUTHORIZED, "")
        if any(role.lower() != "universal" for role in request.headers.get_all("X-Client-Role")):
            self._note("the program connects for events or calls alone. Make its reverse WebSocket Universal")
            return connection.respond(HTTPStatus.BAD_REQUEST, "")
        return connection.respond(HTTPStatus.CONFLICT, "") if self._first.done() else None

    def _note(self, why: str) -> None:
        if not self._first.done():
            self._why = why
            self._tell(why)
