"""The connection to a OneBot v11 program."""

import asyncio
import base64
import time
from collections.abc import AsyncGenerator, AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager
from dataclasses import replace
from functools import partial
from http import HTTPStatus
from typing import Any

from cachetools import LRUCache
from websockets.exceptions import InvalidStatus

from adapters.base import Event, Finding, Gap, Outgoing, SendFailed
from adapters.connection import QUIET_SECONDS, Interrupted, listed_group_findings, skipping_unreadable
from adapters.feed import Feed
from adapters.onebot import pictures
from adapters.onebot.events import Raw, read_announcement, read_event, read_message
from adapters.onebot.groups import ADMIN_ROLES, Groups
from adapters.onebot.socket import Socket, TokenRejected
from adapters.onebot.transport import opened
from adapters.outgoing import plain
from adapters.pacing import Pacer, Rate
from adapters.sending import Sender
from adapters.settings import OneBotSettings
from core.chat.message import Kind, Media, Message
from core.errors import UserError
from core.store.ids import platform_id

# A personal account that writes faster than a person risks a ban.
CHAT_RATES = (Rate(1, 2), Rate(10, 60))
ACCOUNT_RATES = (Rate(1, 1), Rate(20, 60))
MAX_TEXT_LENGTH = 3000
# How long `doctor` waits for a reverse connection. Programs try again every 30 seconds or sooner.
CHECK_SECONDS = 35
ANNOUNCEMENT_SECONDS = 1800
_LATEST_ANNOUNCEMENTS = 10
_ANNOUNCEMENT_CARD = "com.tencent.mannounce"
_MAX_PICTURE_BYTES = 5 * 2**20
_MAX_REMEMBERED = 10_000


class OneBotAdapter(Sender):
    name = "onebot"
    # The programs can send a file only by fetching it, and a place not at all.
    kinds_sent = frozenset({Kind.PHOTO})
    pictures_a_message = 3

    def __init__(self, settings: OneBotSettings) -> None:
        if bool(settings.url) == bool(settings.listen):
            raise UserError(
                "Set one of onebot.url, for the program's WebSocket server, and onebot.listen, for reverse."
            )
        if settings.listen and not settings.token:
            raise UserError("onebot.listen needs onebot.token. Make one up, and give the OneBot program the same.")
        super().__init__([settings.token.get_secret_value()], Pacer(CHAT_RATES, ACCOUNT_RATES))
        self._settings = settings
        self._served = [group for group in settings.groups if group.isdecimal()]
        self._socket: Socket | None = None
        self._groups = Groups(self._call, self._served, "")
        # The messages that came by themselves since the last gap. They are in the history too, but were not missed.
        self._pushed: LRUCache[object, bool] = LRUCache(_MAX_REMEMBERED)
        self._announcements_due: dict[str, float] = {}

    async def _listen(self) -> AsyncGenerator[Sequence[Event]]:
        self._pushed.clear()
        async with self._connected() as (socket, feed):
            self._socket = socket
            polls: dict[str, asyncio.Task[list[Event]]] = {}
            try:
                self._groups = Groups(self._call, self._served, await _account(socket))
                self._report(Finding(True, f"connected as QQ {self._groups.me}"))
                if gaps := self._gaps():
                    yield gaps
                while True:
                    if feed.is_empty:
                        yield []
                    self._poll_announcements(polls)
                    taken = await feed.take(0.1 if polls else QUIET_SECONDS)
                    await self._look_up_senders(taken)
                    events: list[Event] = []
                    for raw in taken:
                        with skipping_unreadable(self.name):
                            events += await self._read(raw)
                    for group in [group for group, poll in polls.items() if poll.done()]:
                        events += polls.pop(group).result()
                    if events:
                        yield events
            finally:
                self._socket = None
                self._announcements_due.clear()
                for poll in polls.values():
                    poll.cancel()

    async def _read(self, raw: Raw) -> list[Event]:
        if (is_online := _is_online(raw)) is not None and is_online != self.state.ok:
            self._report(Finding(is_online, "online" if is_online else "the QQ account is offline. Log it in again"))
            return self._gaps() if is_online else []
        if "group_id" not in raw:
            return []
        self._groups.heed(raw)
        if _ANNOUNCEMENT_CARD in str(raw.get("message")):
            # The card holds only the announcement's start.
            self._announcements_due.pop(str(raw["group_id"]), None)
        return await read_event(raw, self._groups)

    async def _look_up_senders(self, raws: Sequence[Raw]) -> None:
        """All at once, so that slow answers do not add up."""
        senders = {(str(raw.get("group_id")), str(raw.get("user_id"))) for raw in raws if "message" in raw}
        await asyncio.gather(*(self._groups.member(*sender) for sender in senders))

    def _gaps(self) -> list[Event]:
        return [Gap(group, partial(self._history, group)) for group in self._served]

    async def _history(self, group: str) -> AsyncGenerator[Sequence[Message]]:
        async for page in self._groups.history(group):
            await self._look_up_senders(page)
            messages: list[Message] = []
            for raw in page:
                with skipping_unreadable(self.name):
                    if raw["message_id"] not in self._pushed:
                        messages += await read_message(raw, group, self._groups)
            yield [replace(message, missed=True) for message in messages]

    def _poll_announcements(self, polls: dict[str, asyncio.Task[list[Event]]]) -> None:
        """OneBot has no event for them."""
        for group in self._served:
            if group not in polls and time.monotonic() >= self._announcements_due.get(group, 0):
                self._announcements_due[group] = time.monotonic() + ANNOUNCEMENT_SECONDS
                polls[group] = asyncio.create_task(self._new_announcements(group))

    async def _new_announcements(self, group: str) -> list[Event]:
        events: list[Event] = []
        for raw in (await self._groups.announcements(group))[-_LATEST_ANNOUNCEMENTS:]:
            with skipping_unreadable(self.name):
                events.append(await read_announcement(raw, group, self._groups))
        return events

    async def _send_text(self, message: Outgoing) -> str | None:
        """As segments, so that members' text is never read as CQ code."""
        if await self._groups.is_muted(message.chat):
            raise SendFailed("the account is muted there")
        segments = [{"type": "reply", "data": {"id": platform_id(message.reply_to)}}] if message.reply_to else []
        segments.append({"type": "text", "data": {"text": plain(message.text, MAX_TEXT_LENGTH)}})
        async with self._pacer.turn(message.chat):
            try:
                return next(iter(await self._send_segments(message.chat, segments)), None)
            except Exception as error:
                raise SendFailed(self._reason(error)) from None

    async def _send_media(self, message: Outgoing, parcel: Sequence[Media]) -> list[str]:
        """As bytes: given an address or a path, the program would fetch whatever it names."""
        held = [message.pictures.get(one.source) or await self.fetch(one, _MAX_PICTURE_BYTES) for one in parcel]
        files = [f"base64://{base64.b64encode(picture).decode()}" for picture in held if picture]
        segments = [{"type": "image", "data": {"file": file}} for file in files]
        return await self._send_segments(message.chat, segments) if segments else []

    async def _send_segments(self, chat: str, segments: Sequence[Mapping[str, object]]) -> list[str]:
        sent = await self._call("send_group_msg", group_id=int(chat), message=segments)
        return [str(sent["message_id"])] if "message_id" in sent else []

    async def _delete(self, chat: str, message_id: str) -> None:
        await self._call("delete_msg", message_id=int(message_id))

    async def _download(self, handle: str, limit_bytes: int) -> bytes | None:
        return await pictures.download(handle, limit_bytes)

    async def is_admin(self, group: str, member: str) -> bool:
        return (await self._groups.member(group, member)).role in ADMIN_ROLES

    async def _call(self, action: str, **params: object) -> Any:
        if self._socket is None:
            raise Interrupted("not connected")
        return await self._socket.call(action, **params)

    async def _findings(self) -> list[Finding]:
        async with self._connected(CHECK_SECONDS) as (socket, _):
            groups = Groups(socket.call, self._served, await _account(socket))
            listed = {str(group["group_id"]): group for group in await socket.call("get_group_list")}
            names = {group: info["group_name"] for group, info in listed.items()}
            findings = listed_group_findings(self.name, names, self._settings.groups)
            for group in sorted(listed.keys() & self._served):
                me = await groups.member(group, groups.me)
                if me.muted_until > time.time() or (listed[group].get("group_all_shut") and me.role not in ADMIN_ROLES):
                    findings.append(Finding(False, f"the account is muted in group {group}. Ask an admin to lift it"))
        return [Finding(True, f"connected as QQ {groups.me}"), *findings]

    def _trouble(self, error: Exception) -> str:
        status = error.response.status_code if isinstance(error, InvalidStatus) else None
        if isinstance(error, TokenRejected) or status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN):
            raise UserError("The OneBot program rejected onebot.token. Copy its access token again")
        cure = "Check that it runs" if self._settings.listen else "Turn on its WebSocket server; check onebot.url"
        return f"cannot reach the OneBot program ({self._reason(error)}). {cure}"

    @asynccontextmanager
    async def _connected(self, patience: float | None = None) -> AsyncIterator[tuple[Socket, Feed[Raw]]]:
        def tell(why: str) -> None:
            if patience is None:
                self._report(Finding(False, why))

        async with opened(self._settings, tell, patience) as websocket:
            socket = Socket(websocket)
            async with Feed(self._noting_pushed(socket.events())) as feed:
                yield socket, feed

    async def _noting_pushed(self, events: AsyncIterator[Raw]) -> AsyncIterator[Raw]:
        async for raw in events:
            with skipping_unreadable(self.name):
                if _is_online(raw) is False:
                    self._pushed.clear()
                elif "message" in raw:
                    self._pushed[raw.get("message_id")] = True
            yield raw


async def _account(socket: Socket) -> str:
    return str((await socket.call("get_login_info"))["user_id"])


def _is_online(raw: Raw) -> bool | None:
    """None unless it is a heartbeat."""
    is_heartbeat = raw.get("meta_event_type") == "heartbeat"
    return (raw.get("status") or {}).get("online") is not False if is_heartbeat else None
