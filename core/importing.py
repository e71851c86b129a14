"""An import as a source of its own: its ids, its overlap with what is known, its record, and its undoing."""

from collections import OrderedDict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import partial

from core.chat.events import ChatEvent, Edited, Pinned, Recalled
from core.chat.identity import Fingerprint, is_same
from core.chat.message import Message
from core.group import Group
from core.group.records import Import
from core.learning.imports import begin_import, end_import, recording_step, revert_import
from core.matcher.verified import Matcher
from core.store.retention import after_import, without_imported_chat
from core.store.seen import SCOPE, Seen, look_alikes, unseeing
from core.store.store import Store

# How far back a reply may point, in messages.
_IDS_REMEMBERED = 100_000


@dataclass
class Progress:
    """Of the import into one group."""

    number: str
    # The import that this one may go on from, and when its chat ended.
    previous: str
    previous_end: datetime | None
    is_live: bool
    has_new_chat: bool = False
    known_messages: int = 0
    # By entry id, whether the import is what published it or sent it to review.
    published: dict[str, bool] = field(default_factory=dict)
    in_review: dict[str, bool] = field(default_factory=dict)


class Importer:
    def __init__(self, store: Store, matcher: Matcher, name: str, origins: Mapping[str, str], now: datetime) -> None:
        """`origins` gives, for a group to import into, the chat that the file says it comes from."""
        self.groups: dict[str, Progress] = {}
        self._store, self._matcher, self._name, self._origins, self._now = store, matcher, name, origins, now
        # By group and the file's own id, the stored id. And the stored messages that were recognised: each only once.
        self._ids: OrderedDict[tuple[str, str], str] = OrderedDict()
        self._claimed: OrderedDict[tuple[str, str], str] = OrderedDict()
        self._turns = ExitStack()

    async def admit(self, group_id: str, events: Sequence[ChatEvent]) -> list[ChatEvent]:
        """The events without the known messages, and with the ids that the group is to know them by."""
        progress = self.groups.get(group_id) or await self._begin(group_id)
        messages = [event for event in events if isinstance(event, Message)]
        asked = [(message.id, Fingerprint.of(message)) for message in messages]
        found = iter(zip(asked, await look_alikes(self._store.database, group_id, progress.number, asked), strict=True))
        admitted: list[ChatEvent] = []
        for event in events:
            if isinstance(event, Message):
                (_, fingerprint), alikes = next(found)
                known = self._known(event, fingerprint, alikes)
                own_id = event.id if self._has_live_id(event) else f"{event.id}{SCOPE}{progress.number}"
                _remember(self._ids, (group_id, event.id), known or own_id)
                if known:
                    progress.known_messages += 1
                    continue
                event = await self._placed(event, progress)
            admitted.append(self._scoped(event, progress))
        return admitted

    @contextmanager
    def recording(self, group: Group, chat: Sequence[ChatEvent]) -> Iterator[None]:
        progress = self.groups[group.id]
        new = {event.id for event in chat if isinstance(event, Message)} - group.seen.keys()
        with recording_step(group, progress.number) as recorded:
            yield
        record = group.imports[progress.number]
        last = next((event.time for event in reversed(chat) if isinstance(event, Message)), record.last_message)
        messages, pairs = len(new), 0 if chat or progress.has_new_chat else len(recorded.published)
        group.imports[progress.number] = replace(
            record, messages=record.messages + messages, pairs=record.pairs + pairs, last_message=last
        )
        progress.published |= recorded.published
        progress.in_review |= recorded.in_review

    async def end(self) -> None:
        """Also after a failure, whose steps so far stay and can be undone."""
        with self._turns:
            for group_id, progress in self.groups.items():
                end, tidying = (
                    partial(end_import, number=progress.number),
                    after_import(group_id, self._now, progress.is_live),
                )
                progress.number = await self._store.update(group_id, end, also=tidying)
        await self._store.scrub()

    async def _begin(self, group_id: str) -> Progress:
        origin = self._origins.get(group_id, "")

        def warm_up(group: Group) -> bool:
            group.faq.refresh(self._matcher)
            return group.profile.present

        def begin(is_live: bool, group: Group) -> Progress:
            chats = [number for number, one in group.imports.items() if one.last_message]
            number = max(chats, key=int, default="")
            last = group.imports.get(number)
            goes_on = last and not last.undone and (last.origin == origin or not (last.origin and origin))
            previous = (number, last.last_message) if last and goes_on else ("", None)
            return Progress(begin_import(group, Import(self._name, self._now, origin)), *previous, is_live)

        # A large group takes seconds to read, for which the bot should not have to wait.
        if is_live := await self._store.update(group_id, warm_up, create=True):
            self._turns.enter_context(self._store.turnstile.importing(group_id))
        self.groups[group_id] = await self._store.update(group_id, partial(begin, is_live))
        return self.groups[group_id]

    def _has_live_id(self, message: Message) -> bool:
        """A message with a link has its platform's id, which holds in the chat that it comes from."""
        return bool(message.link) and self._origins.get(message.group) == message.group

    def _known(self, message: Message, fingerprint: Fingerprint, alikes: list[Seen]) -> str | None:
        def unlikeness(seen: Seen) -> tuple[bool, bool, float]:
            other = seen.fingerprint
            return seen.own_id != message.id, other.sender != fingerprint.sender, abs(other.time - fingerprint.time)

        for seen in sorted(alikes, key=unlikeness):
            by_id = self._has_live_id(message) and seen.id == message.id and seen.fingerprint.text is not None
            is_free = self._claimed.get((message.group, seen.id), message.id) == message.id
            if by_id or (is_free and is_same(message, fingerprint, seen.fingerprint, seen.own_id == message.id)):
                _remember(self._claimed, (message.group, seen.id), message.id)
                return seen.id
        return None

    async def _placed(self, message: Message, progress: Progress) -> Message:
        """The first new message goes on where the last import ended, or else starts with empty windows."""
        end = progress.previous_end
        if message.time_guessed and end:
            message = replace(message, time=max(message.time, end))
        if not progress.has_new_chat:
            progress.has_new_chat = True
            if not end or message.time < end.replace(second=0, microsecond=0):
                await self._store.update(message.group, lambda _: None, also=without_imported_chat(message.group))
        return message

    def _scoped(self, event: ChatEvent, progress: Progress) -> ChatEvent:
        def stored_id(own_id: str, is_live: bool = False) -> str:
            outside = own_id if is_live else f"{own_id}{SCOPE}{progress.previous or progress.number}"
            return self._ids.get((event.group, own_id), outside)

        def scoped(message: Message) -> Message:
            is_live = self._has_live_id(message)
            reply_to = message.reply_to and stored_id(message.reply_to, is_live)
            return replace(message, id=stored_id(message.id, is_live), reply_to=reply_to, source=progress.number)

        if isinstance(event, Message):
            return scoped(event)
        if isinstance(event, Edited | Pinned):
            return replace(event, message=scoped(event.message))
        if isinstance(event, Recalled):
            return replace(event, message_id=stored_id(event.message_id))
        return event


async def undo_import(store: Store, group_id: str, number: str, now: datetime) -> bool:
    """Returns False if it was undone already. What members and admins have done since stays."""

    def brought_chat(group: Group) -> bool:
        record = group.imports.get(number)
        return bool(record and record.messages and not record.undone)

    has_chat = await store.update(group_id, brought_chat)
    also = [*unseeing(group_id, number), *without_imported_chat(group_id)] if has_chat else []
    undone = await store.update(group_id, partial(revert_import, number=number, now=now), also=also)
    await store.scrub()
    return undone


def _remember(memory: OrderedDict[tuple[str, str], str], key: tuple[str, str], value: str) -> None:
    memory[key] = value
    if len(memory) > _IDS_REMEMBERED:
        memory.popitem(last=False)
