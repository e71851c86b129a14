"""Edits, recalls, bans and erasure reaching the entries."""

from collections.abc import Callable
from dataclasses import replace

from core.chat.message import Kind, Message
from core.chat.turn import Turn
from core.faq.entry import Answer, Entry, Excerpt, Hold, Proposal, Wording
from core.faq.hazards import contacts
from core.faq.literal import digest
from core.group import Group, Member, member_key
from core.learning.closed import hazard
from core.recognizer import Reading

Whose = Callable[[Excerpt], bool]


def blank_turn(message: Message, anonymous: bool = False) -> Turn:
    """A turn that keeps its place in the windows, and none of its words."""
    sender, sender_id = ("", digest(message.id)) if anonymous else (message.sender, message.sender_id)
    blank = Message(
        group=message.group, id=message.id, time=message.time, sender=sender, sender_id=sender_id, kind=Kind.OTHER
    )
    return Turn(blank, Reading(), "")


def sent_to_review(entry: Entry, hold: Hold) -> Entry:
    """The answer stays in the history too, so that the next one is still checked against it."""
    if not entry.answer:
        return entry
    return replace(entry, answer=None, history=(*entry.history, entry.answer), proposal=Proposal(entry.answer, hold))


def erase(group: Group, whose: Whose, anonymous: bool = False) -> None:
    """Remove these words from every turn at hand, entry and reply."""
    erased = {turn_id for turn_id, stored in group.turns.items() if whose(Excerpt.of(stored.turn))}
    for turn in group.turns_of(list(erased)):
        group.replace_turn(blank_turn(turn.message, anonymous))
    touched = {entry.id: entry for entry in _entries_with(group, whose)}
    for entry in touched.values():
        if remains := _without(entry, whose):
            group.faq.put(remains)
        else:
            group.faq.remove(entry.id)
    for key, reply in list(group.replies.items()):
        if reply.entry in touched or reply.asking in erased:
            group.replies[key] = replace(reply, text="", question="" if reply.asking in erased else reply.question)
    _drop_undo(group, whose)


def forget(group: Group, member: str, name: str) -> None:
    """Erase a member's words, also where a file knows them by name alone, and keep no more of them."""
    keys = _keys(member, name)
    for key in keys:
        group.members[key] = replace(group.members.get(key, Member()), forgotten=True)
    erase(group, lambda excerpt: member_key(excerpt.member, excerpt.sender) in keys, anonymous=True)
    for key in [key for key, reply in group.replies.items() if reply.asker == member]:
        group.replies[key] = replace(group.replies[key], asker="", question="")


def remember(group: Group, member: str, name: str) -> None:
    for key in _keys(member, name):
        group.members[key] = replace(group.members.get(key, Member()), forgotten=False)


def withdraw_author(group: Group, member: str) -> None:
    """After a ban. What the member's words had published goes to review, since a ban can be a mistake."""

    def theirs(excerpt: Excerpt) -> bool:
        return excerpt.member == member

    for turn in [stored.turn for stored in group.turns.values() if stored.turn.member == member]:
        group.replace_turn(blank_turn(turn.message))
    for entry in _entries_with(group, theirs):
        remains = _without(entry, theirs)
        if entry.answer and not (remains and remains.answer):
            group.faq.put(sent_to_review(entry, Hold.AUTHOR_BANNED))
        elif remains:
            group.faq.put(remains)
        else:
            group.faq.remove(entry.id)


def apply_edit(group: Group, turn: Turn) -> None:
    """Give the entries the message's new text, and check them again."""

    def is_edited(excerpt: Excerpt) -> bool:
        return excerpt.id == turn.id and excerpt.text != turn.text

    def new(excerpt: Excerpt) -> Excerpt:
        return replace(excerpt, text=turn.text) if is_edited(excerpt) else excerpt

    for entry in _entries_with(group, is_edited):
        old = entry.answer
        shown = [*entry.wordings[0].parts, *(old.parts if old else ())]
        entry = entry.map_excerpts(new)
        if old and entry.answer and any(map(is_edited, shown)) and not turn.message.from_admin:
            answer = replace(entry.answer, vouched=old.vouched and not any(map(is_edited, old.parts)))
            entry = replace(entry, answer=answer)
            if hold := hazard(group, entry.wordings[0], answer) or _slipped_in(old, answer, entry):
                entry = replace(sent_to_review(entry, hold), history=entry.history)
        group.faq.put(entry)
    _drop_undo(group, is_edited)


def _keys(member: str, name: str) -> set[str]:
    """A mention may give no name, and what has no author at all is nobody's to erase."""
    return {member_key(one, name) for one in (member, name) if one}


def _slipped_in(old: Answer, new: Answer, entry: Entry) -> Hold | None:
    """Authors may mend their own contact, but not add one, nor change one that somebody else stood behind."""
    before, after = contacts(old.text), contacts(new.text)
    backed = old.vouched or any(contacts(earlier.text) for earlier in entry.history)
    return Hold.CHANGES_CONTACT if after - before and (backed or not before) else None


def _entries_with(group: Group, whose: Whose) -> list[Entry]:
    return [entry for entry in group.faq.entries.values() if any(map(whose, entry.excerpts()))]


def _drop_undo(group: Group, whose: Whose) -> None:
    for key, undo in list(group.undo.items()):
        entries = filter(None, (*undo.before.values(), *undo.after.values()))
        if any(whose(excerpt) for entry in entries for excerpt in entry.excerpts()):
            del group.undo[key]


def _without(entry: Entry, whose: Whose) -> Entry | None:
    def stays(holder: Wording | Answer) -> bool:
        return not any(map(whose, holder.parts))

    wordings, history = tuple(filter(stays, entry.wordings)), tuple(filter(stays, entry.history))
    if not wordings:
        return None
    proposal = entry.proposal if entry.proposal and stays(entry.proposal.answer) else None
    if proposal:
        proposal = replace(proposal, context=tuple(excerpt for excerpt in proposal.context if not whose(excerpt)))
    answer = entry.answer if entry.answer and stays(entry.answer) else None
    if entry.answer and not answer and history and not proposal:
        proposal = Proposal(history[-1], Hold.NEWER_WITHDRAWN)
    return replace(entry, wordings=wordings, answer=answer, history=history, proposal=proposal)
