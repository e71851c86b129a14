"""One WebSocket, which carries both the events and the answers to calls."""

import asyncio
import itertools
import json
from collections.abc import AsyncIterator
from contextlib import suppress
from typing import Any

from websockets.asyncio.connection import Connection
from websockets.exceptions import ConnectionClosed

from adapters.connection import Interrupted, skipping_unreadable

_CALL_SECONDS = 20
_OK, _ACCEPTED = 0, 1
# Some programs accept the connection first, and then send one of these.
_UNAUTHORISED = (1401, 1403)


class TokenRejected(Exception):
    pass


class Refused(Exception):
    """A call failed. The program's own words are left out, since they may quote the chat."""


class Socket:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._echoes = itertools.count(1)
        self._calls: dict[str, asyncio.Future[dict[str, Any]]] = {}
        self._ended: Exception | None = None

    async def events(self) -> AsyncIterator[dict[str, Any]]:
        """Calls get their answers only while this is read."""
        try:
            async for frame in self._connection:
                data: dict[str, Any] = {}
                with skipping_unreadable("onebot"):
                    data = dict(json.loads(frame))
                if data.get("retcode") in _UNAUTHORISED:
                    self._ended = TokenRejected()
                    raise self._ended
                if call := self._calls.pop(str(data.get("echo")), None):
                    if not call.done():
                        call.set_result(data)
                elif "post_type" in data:
                    yield data
        finally:
            self._ended = self._ended or Interrupted("the connection was closed; reconnecting")
            for call in self._calls.values():
                if not call.done():
                    call.set_result({})

    async def call(self, action: str, **params: object) -> Any:
        echo = str(next(self._echoes))
        self._calls[echo] = call = asyncio.get_running_loop().create_future()
        try:
            async with asyncio.timeout(_CALL_SECONDS):
                # A closed connection ends `events`, which knows why it was closed.
                with suppress(ConnectionClosed):
                    await self._connection.send(json.dumps({"action": action, "params": params, "echo": echo}))
                answer = {} if self._ended else await call
        finally:
            self._calls.pop(echo, None)
        if self._ended and not answer:
            raise self._ended
        if answer.get("retcode") not in (_OK, _ACCEPTED):
            raise Refused(f"{action} failed with code {answer.get('retcode')}")
        return answer.get("data") or {}
