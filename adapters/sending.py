"""Sending text and the media that go with it, the same way on every platform."""

import asyncio
import logging
from abc import abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from cachetools import LRUCache

from adapters.base import Outgoing
from adapters.connection import Connection
from adapters.pacing import Pacer
from core.chat.message import Kind, Media

# After one text. Each counts against the chat's rate.
MAX_MEDIA_MESSAGES = 4
_FETCH_SECONDS = 20
_MAX_REMEMBERED = 1000

log = logging.getLogger(__name__)


def media_of(platform: str, kind: Kind, handle: str) -> Media:
    """Without a handle it cannot be fetched or sent again."""
    return Media(kind, handle and f"{platform}:{handle}")


@dataclass
class _Sequel:
    """The media after a text."""

    ids: list[str] = field(default_factory=list)
    is_wanted: bool = True


class Sender(Connection):
    """A handle is a source without the platform's name. The hooks get only this platform's own."""

    pictures_a_message = 1
    kinds_sent = frozenset({Kind.PHOTO, Kind.FILE, Kind.LOCATION})

    def __init__(self, secrets: Iterable[str], pacer: Pacer) -> None:
        super().__init__(secrets)
        self._pacer = pacer
        self._sequels: LRUCache[tuple[str, str | None], _Sequel] = LRUCache(_MAX_REMEMBERED)
        self._sending: set[asyncio.Task[None]] = set()

    @abstractmethod
    async def _send_text(self, message: Outgoing) -> str | None:
        """In its turn with the pacer. Raises SendFailed."""

    @abstractmethod
    async def _send_media(self, message: Outgoing, parcel: Sequence[Media]) -> list[str]:
        """One message: some pictures, a file or a place. Returns the ids that the platform gives."""

    @abstractmethod
    async def _delete(self, chat: str, message_id: str) -> None: ...

    @abstractmethod
    async def _download(self, handle: str, limit_bytes: int) -> bytes | None: ...

    def _handle(self, media: Media) -> str:
        platform, _, handle = media.source.partition(":")
        return handle if platform == self.name else ""

    async def send(self, message: Outgoing) -> str | None:
        """The media follow by themselves, so that neither their pace nor their failure touches the text."""
        text_id = await self._send_text(message)
        if parcels := self._parcels(message.media):
            sequel = self._sequels[message.chat, text_id] = _Sequel()
            task = asyncio.create_task(self._follow(replace(message, reply_to=text_id), parcels, sequel))
            self._sending.add(task)
            task.add_done_callback(self._sending.discard)
        return text_id

    def _parcels(self, media: Sequence[Media]) -> list[list[Media]]:
        ours = [one for one in media if self._handle(one) and one.kind in self.kinds_sent]
        pictures, size = [one for one in ours if one.kind is Kind.PHOTO], self.pictures_a_message
        albums = [pictures[start : start + size] for start in range(0, len(pictures), size)]
        return [*albums, *([one] for one in ours if one.kind is not Kind.PHOTO)][:MAX_MEDIA_MESSAGES]

    async def _follow(self, message: Outgoing, parcels: list[list[Media]], sequel: _Sequel) -> None:
        for parcel in parcels:
            try:
                async with self._pacer.turn(message.chat):
                    if sequel.is_wanted:
                        sequel.ids += await self._send_media(message, parcel)
            except Exception as error:
                log.info("%s: could not send a %s again (%s)", self.name, parcel[0].kind, type(error).__name__)
            if not sequel.is_wanted:
                await self._delete_all(message.chat, sequel.ids)
                return

    async def retract(self, chat: str, message_id: str) -> None:
        sequel = self._sequels.pop((chat, message_id), _Sequel())
        sequel.is_wanted = False
        sent, sequel.ids[:] = [message_id, *sequel.ids], []
        await self._delete_all(chat, sent)

    async def _delete_all(self, chat: str, message_ids: list[str]) -> None:
        for message_id in message_ids:
            try:
                await self._delete(chat, message_id)
            except Exception as error:
                log.info("%s: could not delete a message in %s (%s)", self.name, chat, self._reason(error))

    async def fetch(self, media: Media, limit_bytes: int) -> bytes | None:
        if media.kind is not Kind.PHOTO or not (handle := self._handle(media)):
            return None
        try:
            async with asyncio.timeout(_FETCH_SECONDS):
                picture = await self._download(handle, limit_bytes)
        except Exception as error:
            log.info("%s: could not fetch a picture (%s)", self.name, type(error).__name__)
            return None
        return picture if picture and len(picture) <= limit_bytes else None
