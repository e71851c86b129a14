"""Noting which message holds each numbered list."""

from functools import partial

from adapters.base import Adapter, Outgoing
from bot.chat.lists import note_sent
from bot.service.outbox import Outbox
from bot.service.tasks import with_retry
from core.replies.silence import TOO_OLD

# Stands for the id of a list on a platform that gives none.
_NO_ID = "list-for:"


class ListingOutbox(Outbox):
    async def send(self, adapter: Adapter, message: Outgoing, seconds: float = TOO_OLD.total_seconds()) -> str | None:
        message_id = await super().send(adapter, message, seconds)
        if message_id is not None and message.reply_to:
            note = partial(note_sent, message.reply_to, message_id or _NO_ID + message.reply_to)
            await with_retry(partial(self._store.update, message.chat, note))
        return message_id
