"""The connection to a OneBot v11 program."""

import logging
from collections.abc import AsyncGenerator, AsyncIterator, Sequence
from contextlib import asynccontextmanager
from http import HTTPStatus
from typing import Any

from websockets.asyncio.client import connect
from websockets.exceptions import InvalidStatus

from adapters.base import Event, Finding, Outgoing, SendFailed
from adapters.connection import QUIET_SECONDS, Connection, Interrupted, listed_group_findings, skipping_unreadable
from adapters.feed import Feed
from adapters.lookups import Lookup
from adapters.onebot.events import ADMIN_ROLES, read_event
from adapters.onebot.socket import Socket, TokenRejected
from adapters.outgoing import plain
from adapters.pacing import Pacer, Rate
from adapters.settings import OneBotSettings
from core.errors import UserError

# A personal account that writes faster than a person risks a ban.
CHAT_RATES = (Rate(1, 2), Rate(10, 60))
ACCOUNT_RATES = (Rate(1, 1), Rate(20, 60))
MAX_TEXT_LENGTH = 3000
_MAX_FRAME_BYTES = 16 * 2**20

log = logging.getLogger(__name__)


class OneBotAdapter(Connection):
    name = "onebot"

    def __init__(self, settings: OneBotSettings) -> None:
        if not settings.url:
            raise UserError("onebot.token is set, but onebot.url is not. Give the program's WebSocket address.")
        super().__init__([settings.token.get_secret_value()])
        self._settings = settings
        self._pacer = Pacer(CHAT_RATES, ACCOUNT_RATES)
        self._socket: Socket | None = None
        self._names: Lookup[str, str] = Lookup("the name of", self._fetch_name, "")
        self._roles: Lookup[tuple[str, str], str] = Lookup("the role of", self._fetch_role, "")

    async def _listen(self) -> AsyncGenerator[Sequence[Event]]:
        async with self._connected() as (socket, feed):
            self._socket = socket
            try:
                self._report(await _account(socket))
                while True:
                    if feed.is_empty:
                        yield []
                    events: list[Event] = []
                    for raw in await feed.take(QUIET_SECONDS):
                        with skipping_unreadable(self.name):
                            events += await self._read(raw)
                    if events:
                        yield events
            finally:
                self._socket = None

    async def _read(self, raw: dict[str, Any]) -> list[Event]:
        if raw.get("meta_event_type") == "heartbeat":
            is_online = (raw.get("status") or {}).get("online") is not False
            if is_online != self.state.ok:
                self._report(
                    Finding(is_online, "online" if is_online else "the QQ account is offline. Log it in again")
                )
        if "group_id" not in raw:
            return []
        group = str(raw["group_id"])
        if raw.get("notice_type") == "group_admin":
            self._roles.forget((group, str(raw["user_id"])))
        event = read_event(raw, await self._names.get(group) if group in self._settings.groups else "")
        return [event] if event else []

    async def send(self, message: Outgoing) -> str | None:
        """As segments, so that members' text is never read as CQ code."""
        segments = [{"type": "reply", "data": {"id": message.reply_to}}] if message.reply_to else []
        segments.append({"type": "text", "data": {"text": plain(message.text, MAX_TEXT_LENGTH)}})
        async with self._pacer.turn(message.chat):
            try:
                sent = await self._call("send_group_msg", group_id=int(message.chat), message=segments)
            except Exception as error:
                raise SendFailed(self._reason(error)) from None
        return str(sent["message_id"]) if "message_id" in sent else None

    async def retract(self, chat: str, message_id: str) -> None:
        try:
            await self._call("delete_msg", message_id=int(message_id))
        except Exception as error:
            log.info("onebot: could not recall a message in %s (%s)", chat, self._reason(error))

    async def is_admin(self, group: str, member: str) -> bool:
        return await self._roles.get((group, member)) in ADMIN_ROLES

    async def _fetch_name(self, group: str) -> str:
        return str((await self._call("get_group_info", group_id=int(group)))["group_name"])

    async def _fetch_role(self, key: tuple[str, str]) -> str:
        return str((await self._call("get_group_member_info", group_id=int(key[0]), user_id=int(key[1])))["role"])

    async def _call(self, action: str, **params: object) -> Any:
        if self._socket is None:
            raise Interrupted("not connected")
        return await self._socket.call(action, **params)

    async def _findings(self) -> list[Finding]:
        async with self._connected() as (socket, _):
            account = await _account(socket)
            names = {str(group["group_id"]): group["group_name"] for group in await socket.call("get_group_list")}
        return [account, *listed_group_findings(self.name, names, self._settings.groups)]

    def _trouble(self, error: Exception) -> str:
        status = error.response.status_code if isinstance(error, InvalidStatus) else None
        if isinstance(error, TokenRejected) or status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN):
            raise UserError("The OneBot program rejected onebot.token. Copy its access token again")
        return (
            f"cannot reach the OneBot program ({self._reason(error)}). Turn on its WebSocket server; check onebot.url"
        )

    @asynccontextmanager
    async def _connected(self) -> AsyncIterator[tuple[Socket, Feed[dict[str, Any]]]]:
        token = self._settings.token.get_secret_value()
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        # The system's proxy is not used: the program is nearby, and the token would pass through it.
        async with connect(self._settings.url, additional_headers=headers, proxy=None, max_size=_MAX_FRAME_BYTES) as ws:
            socket = Socket(ws)
            async with Feed(socket.events()) as feed:
                yield socket, feed


async def _account(socket: Socket) -> Finding:
    return Finding(True, f"connected as QQ {(await socket.call('get_login_info'))['user_id']}")
