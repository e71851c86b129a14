"""The connection to a puppet service. It never stops the remote puppet, which would log the account out."""

import asyncio
import json
import logging
import random
import ssl
from collections.abc import AsyncGenerator, AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager

from grpclib import GRPCError, Status
from grpclib.client import Channel
from grpclib.config import Configuration
from wechaty_grpc.wechaty import PuppetStub
from wechaty_grpc.wechaty.puppet import EventResponse, EventType

from adapters.base import Event, Finding, Outgoing, SendFailed
from adapters.connection import QUIET_SECONDS, Interrupted, listed_group_findings, skipping_unreadable
from adapters.feed import Feed
from adapters.outgoing import plain
from adapters.pacing import Pacer, Rate
from adapters.sending import Sender
from adapters.settings import WeChatSettings, host_and_port
from adapters.wechat import media
from adapters.wechat.events import read_join, read_leave, read_message
from adapters.wechat.rooms import Rooms
from adapters.wechat.tls import Tls
from core.chat.message import Media
from core.errors import UserError

# A personal account that writes faster than a person risks a ban.
CHAT_RATES = (Rate(1, 3), Rate(8, 60))
ACCOUNT_RATES = (Rate(1, 1.5), Rate(15, 60))
TYPING_SECONDS = 2.0
MAX_TEXT_LENGTH = 2000
_CALL_SECONDS = 20
_SCAN_WAITING = 2
# Web WeChat's ids start so, and last for one login.
_PASSING_ID = "@"
_PASSING_IDS = (
    "this puppet gives groups and members new ids at each login, so wechat.groups, wechat.admins and each group's FAQ "
    "hold only until the next. Use a puppet that is not based on web WeChat"
)

log = logging.getLogger(__name__)


class WeChatAdapter(Sender):
    name = "wechat"

    def __init__(self, settings: WeChatSettings, show_qr_code: Callable[[str], None]) -> None:
        if not settings.endpoint:
            raise UserError("wechat.token is set, but wechat.endpoint is not. Give the puppet service's host:port.")
        super().__init__([settings.token.get_secret_value()], Pacer(CHAT_RATES, ACCOUNT_RATES))
        self._settings, self._show_qr_code = settings, show_qr_code
        self._tls = Tls(settings)
        self._stub: PuppetStub | None = None
        self._rooms = Rooms(self._puppet)
        self._me = self._qr_code = ""

    async def _listen(self) -> AsyncGenerator[Sequence[Event]]:
        async with self._connected() as puppet, Feed(puppet.event()) as feed:
            self._stub, self._me = puppet, ""
            try:
                await asyncio.wait_for(puppet.start(), _CALL_SECONDS)
                self._report(Finding(False, "connected, and waiting for the account to log in"))
                while True:
                    if not (responses := await feed.take(QUIET_SECONDS)):
                        await asyncio.wait_for(puppet.version(), _CALL_SECONDS)
                    events: list[Event] = []
                    for response in responses:
                        with skipping_unreadable(self.name):
                            events += await self._read(response)
                    if events:
                        yield events
                    if self._me and feed.is_empty:
                        yield []
            finally:
                self._stub = None

    async def _read(self, response: EventResponse) -> list[Event]:
        payload = json.loads(response.payload or "{}")
        match response.type:
            case EventType.EVENT_TYPE_MESSAGE if self._me:
                message = await asyncio.wait_for(self._puppet().message_payload(id=payload["messageId"]), _CALL_SECONDS)
                return await read_message(message, self._me, self._rooms)
            case EventType.EVENT_TYPE_ROOM_JOIN:
                return read_join(payload, self._me)
            case EventType.EVENT_TYPE_ROOM_LEAVE:
                return read_leave(payload, self._me)
            case EventType.EVENT_TYPE_LOGIN:
                self._me, self._qr_code = payload["contactId"], ""
                self._report(Finding(True, "logged in"))
                if self._me.startswith(_PASSING_ID):
                    log.warning("wechat: %s", _PASSING_IDS)
            case EventType.EVENT_TYPE_LOGOUT:
                self._me = ""
                self._report(Finding(False, "logged out. Scan the next QR code in the terminal"))
            case EventType.EVENT_TYPE_SCAN if payload.get("status") == _SCAN_WAITING:
                if payload.get("qrcode", self._qr_code) != self._qr_code:
                    self._qr_code = payload["qrcode"]
                    self._show_qr_code(self._qr_code)
            case EventType.EVENT_TYPE_ERROR:
                log.warning("wechat: the puppet reports an error. Its own log has the details")
        return []

    async def _send_text(self, message: Outgoing) -> str | None:
        """WeChat's puppets cannot quote, so `reply_to` is not used."""
        async with self._pacer.turn(message.chat):
            await asyncio.sleep(TYPING_SECONDS * random.uniform(0.3, 1))
            text = plain(message.text, MAX_TEXT_LENGTH)
            try:
                async with asyncio.timeout(_CALL_SECONDS):
                    sent = await self._puppet().message_send_text(conversation_id=message.chat, text=text)
            except Exception as error:
                raise SendFailed(self._reason(error)) from None
        return str(sent.id) if sent.id else None

    async def _send_media(self, message: Outgoing, parcel: Sequence[Media]) -> list[str]:
        """A puppet forwards only a message that it still remembers."""
        async with asyncio.timeout(_CALL_SECONDS):
            if picture := message.pictures.get(parcel[0].source):
                sent = await media.send_picture(self._puppet(), message.chat, picture)
            else:
                sent = await media.forward(self._puppet(), message.chat, self._handle(parcel[0]))
        return [sent] if sent else []

    async def _delete(self, chat: str, message_id: str) -> None:
        await asyncio.wait_for(self._puppet().message_recall(id=message_id), _CALL_SECONDS)

    async def _download(self, handle: str, limit_bytes: int) -> bytes | None:
        return await media.download(self._puppet(), handle, limit_bytes)

    async def is_admin(self, group: str, member: str) -> bool:
        return member in (await self._rooms.room(group)).admins

    async def _findings(self) -> list[Finding]:
        """Without the event stream, of which a puppet gives only one."""
        async with self._connected() as puppet:
            await asyncio.wait_for(puppet.version(), _CALL_SECONDS)
            try:
                room_ids = (await asyncio.wait_for(puppet.room_list(), _CALL_SECONDS)).ids
            except GRPCError:
                room_ids = []
            if not room_ids:
                return [Finding(False, "the puppet knows no groups. Log in with `groupfaq run`, then write in a group")]
            rooms = Rooms(lambda: puppet)
            names = {room_id: (await rooms.room(room_id)).name for room_id in room_ids}
        findings = [Finding(True, "connected"), *listed_group_findings(self.name, names, self._settings.groups)]
        if any(room_id.startswith(_PASSING_ID) for room_id in room_ids):
            findings.append(Finding(False, _PASSING_IDS))
        return findings

    def _trouble(self, error: Exception) -> str:
        if isinstance(error, GRPCError) and error.status is Status.UNAUTHENTICATED:
            raise UserError("The puppet service rejected wechat.token. Copy it again")
        if isinstance(error, GRPCError) and error.status is Status.ALREADY_EXISTS:
            return "another program is reading this puppet's events. Stop it"
        if isinstance(error, ssl.SSLCertVerificationError):
            return f"the certificate is not trusted ({error.verify_message}). Set wechat.ca_file and wechat.server_name"
        return f"cannot reach the puppet service ({self._reason(error)}). Check wechat.endpoint and wechat.tls"

    @asynccontextmanager
    async def _connected(self) -> AsyncIterator[PuppetStub]:
        config = Configuration(ssl_target_name_override=self._settings.server_name or None)
        async with Channel(
            *host_and_port(self._settings.endpoint), ssl=await self._tls.context(), config=config
        ) as channel:
            yield PuppetStub(channel, metadata={"authorization": f"Wechaty {self._settings.token.get_secret_value()}"})

    def _puppet(self) -> PuppetStub:
        if self._stub is None:
            raise Interrupted("not connected")
        return self._stub
