"""The review queue in an admin's private chat with the bot, one entry a message."""

from collections.abc import Awaitable, Callable
from datetime import datetime
from functools import partial

from adapters.base import Button, Outgoing, Private
from bot.wording import say, shortened
from core.chat.text import Language
from core.faq.entry import Entry
from core.group import Group
from core.learning.curation import Curator, Outdated
from core.store.store import Store

_APPROVE, _REJECT, _SKIP = "y", "n", "s"
_OTHERS_SHOWN = 3
_PICKS = {str(place): place for place in range(_OTHERS_SHOWN)}
_TEXT_LENGTH = 600
_ANSWER_LENGTH = 1500


class PrivateReview:
    def __init__(self, store: Store, platform: str, is_admin: Callable[[str, str], Awaitable[bool]]) -> None:
        self._store, self._platform, self._is_admin = store, platform, is_admin

    async def answer(self, event: Private, language: Language, now: datetime) -> Outgoing:
        groups = await self._groups_to_review(event.member)
        note, after = "", ("", 0)
        if event.pressed_on and len(fields := event.text.split()) == 4 and fields[2].isdecimal():
            action, group_id, entry_id, stamp = fields
            after = (group_id, int(entry_id))
            if action != _SKIP:
                decide = partial(_decide, action, entry_id, stamp, now)
                if group_id not in groups or not await self._store.update(group_id, decide):
                    note, after = say(language, "review.changed") + "\n\n", ("", 0)
        for group_id in groups:
            if card := await self._store.update(group_id, partial(_next_card, after, language)):
                return Outgoing(chat=event.chat, text=note + card[0], buttons=card[1])
        return Outgoing(chat=event.chat, text=note + say(language, "review.finished" if after[0] else "review.empty"))

    async def has_work_for(self, member: str) -> bool:
        return bool(await self._groups_to_review(member))

    async def _groups_to_review(self, member: str) -> list[str]:
        """Asked at every press, since an admin can be demoted."""
        waiting = [s for s in await self._store.summaries() if s.in_review and s.profile.platform == self._platform]
        return sorted([s.id for s in waiting if s.profile.present and await self._is_admin(s.id, member)])


def opening_data(group_id: str, entry_id: str) -> str:
    """For a button that shows this entry's card, by skipping to it."""
    return f"{_SKIP} {group_id} {int(entry_id) - 1} -"


def _decide(action: str, entry_id: str, stamp: str, now: datetime, group: Group) -> bool:
    curator = Curator(group, now)
    try:
        others = curator.unchanged(entry_id, stamp).other_candidates
        if action == _APPROVE:
            curator.approve(entry_id)
        elif action == _REJECT:
            curator.reject(entry_id)
        elif _PICKS.get(action, len(others)) < len(others):
            curator.approve(entry_id, others[_PICKS[action]].id)
    except Outdated:
        return False
    return True


def _next_card(
    after: tuple[str, int], language: Language, group: Group
) -> tuple[str, tuple[tuple[Button, ...], ...]] | None:
    queue = group.faq.in_review()
    entry = min((e for e in queue if (group.id, int(e.id)) > after), key=lambda e: int(e.id), default=None)
    if entry is None:
        return None

    def button(key: str, action: str, **values: object) -> Button:
        return Button(say(language, f"review.{key}", **values), f"{action} {group.id} {entry.id} {entry.stamp}")

    others = entry.other_candidates[:_OTHERS_SHOWN]
    heading = say(language, "review.heading", group=group.profile.name or group.id, count=len(queue))
    lines = [f"📋 {heading}", *_description(entry, language)]
    lines += [f"{place + 1}. {shortened(said.text, _TEXT_LENGTH // 2)}" for place, said in enumerate(others)]
    decisions = (button("approve", _APPROVE), button("reject", _REJECT), button("skip", _SKIP))
    picks = tuple(button("pick", str(place), number=place + 1) for place in range(len(others)))
    return "\n\n".join(lines), (decisions, picks) if picks else (decisions,)


def _description(entry: Entry, language: Language) -> list[str]:
    assert entry.proposal
    lines = [
        say(language, f"hold.{entry.proposal.hold}"),
        say(language, "review.question", text=shortened(entry.question, _TEXT_LENGTH)),
        say(language, "review.proposed", text=shortened(entry.proposal.answer.text, _ANSWER_LENGTH)),
    ]
    if entry.answer:
        lines.append(say(language, "review.current", text=shortened(entry.answer.text, _TEXT_LENGTH)))
    return lines
