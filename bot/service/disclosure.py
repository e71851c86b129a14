"""Telling each group where the second opinion sends its text. Nothing is sent there before this has gone out."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from adapters.base import Outgoing
from bot.service.outbox import Outbox
from bot.service.platform import Platform
from bot.service.tasks import with_retry
from bot.wording import say
from core.chat.events import ChatEvent
from core.chat.message import Message
from core.chat.text import language_of
from core.group import Group, Profile
from core.opinions.consulting import Consultant
from core.store.store import Store


class Disclosure:
    def __init__(self, consultant: Consultant | None, store: Store, outbox: Outbox) -> None:
        self._consultant, self._store, self._outbox = consultant, store, outbox
        self._under_way: set[str] = set()

    def keep_told(self, platform: Platform, profile: Profile, events: Sequence[ChatEvent]) -> None:
        """In the topic of the latest message, as a forum's General topic may be closed."""
        destination = self._consultant.llm.destination if self._consultant else ""
        if profile.told_of == destination or not profile.present:
            return
        message = next((event for event in reversed(events) if isinstance(event, Message)), None)
        if message and message.group not in self._under_way:
            self._under_way.add(message.group)
            self._outbox.tasks.start("Telling of the LLM", self._tell(platform, profile, message, destination))

    async def _tell(self, platform: Platform, profile: Profile, message: Message, destination: str) -> None:
        """Without a destination it only forgets the last, so that switching it on again is told again."""

        def note(group: Group) -> None:
            group.profile = replace(group.profile, told_of=destination)

        language = profile.language or (
            language_of(profile.name + message.text) if platform.name == "telegram" else "zh"
        )
        text = say(language, "llm.notice", destination=destination)
        try:
            notice = Outgoing(chat=message.group, text=text, topic=message.topic)
            if not destination or await self._outbox.send(platform.adapter, notice) is not None:
                await with_retry(partial(self._store.update, message.group, note))
        finally:
            self._under_way.discard(message.group)
