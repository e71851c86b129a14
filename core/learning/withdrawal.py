"""Edits, recalls, bans and erasure reaching the entries, and every other place that holds a copy of them."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from core.chat.events import Imported
from core.chat.identity import letters
from core.chat.message import Kind, Message
from core.chat.turn import Turn
from core.faq.entry import NO_QUESTION, Answer, Entry, Excerpt, Hold, Proposal, Wording
from core.faq.hazards import contacts, is_sensitive, lacks_a_contact
from core.faq.literal import digest
from core.group import Group, Member, member_key
from core.group.records import Erasure
from core.group.reply import Reply
from core.learning.publishing import hazard, is_unfit, sent_to_review
from core.loading import Models

Whose = Callable[[Excerpt], bool]

# A reply may shorten the question that it quotes.
_QUOTED_AT_LEAST = 20


def blank_turn(message: Message, anonymous: bool = False) -> Turn:
    """A turn that keeps its place in the windows, and none of its words."""
    sender, sender_id = ("", digest(message.id)) if anonymous else (message.sender, message.sender_id)
    blank = Message(
        group=message.group, id=message.id, time=message.time, sender=sender, sender_id=sender_id, kind=Kind.OTHER
    )
    return Turn(blank, "")


def erase(group: Group, whose: Whose, anonymous: bool = False) -> None:
    """Remove these words from every turn at hand, entry and reply."""
    erased = {turn_id for turn_id, stored in group.turns.items() if whose(Excerpt.of(stored.turn))}
    for turn in group.turns_of(list(erased)):
        group.replace_turn(blank_turn(turn.message, anonymous))
    touched = _rewrite(group, whose, lambda entry: _without(entry, whose))
    _clear_replies(group, lambda reply: reply.entry in touched)
    for key in erased & group.replies.keys():
        group.replies[key] = replace(group.replies[key], question="")


def forget(group: Group, member: str, name: str, by_name: bool = False) -> None:
    """Erase a member's words and keep no more of them.

    What a file knows by name alone may be a namesake's, so it is erased only `by_name`, on an admin's word. Later
    files are kept from bringing it either way, which destroys nothing.
    """
    own = member_key(member, name)

    def theirs(excerpt: Excerpt) -> bool:
        same_id = bool(member) and member_key(excerpt.member, excerpt.sender) == own
        return same_id or (by_name and _has_only_name(excerpt, name))

    group.erased_pairs.update({mark: own for entry in _every_copy(group) for mark in _pairs_with(entry, theirs)})
    for key in _keys(member, name):
        group.members[key] = replace(group.members.get(key, Member()), forgotten=True)
    erase(group, theirs, anonymous=True)
    # A reply's words name no author, so they stay only where the entry still has them.
    _clear_replies(group, lambda reply: not _still_says(group.faq.entries.get(reply.entry), reply))
    for key in [key for key, reply in group.replies.items() if reply.asker == member]:
        group.replies[key] = replace(group.replies[key], asker="", question="")
    group.erasures[f"{own}/{by_name}"] = Erasure(member, name, by_name)


def remember(group: Group, member: str, name: str) -> None:
    for key in _keys(member, name):
        group.members[key] = replace(group.members.get(key, Member()), forgotten=False)
    for mark in [mark for mark, key in group.erased_pairs.items() if key == member_key(member, name)]:
        del group.erased_pairs[mark]


def has_words_by_name(group: Group, name: str) -> bool:
    """Whether an imported file has left words that carry this name and no id."""
    return any(_has_only_name(excerpt, name) for entry in group.faq.entries.values() for excerpt in entry.excerpts())


def without_forgotten(group: Group, line: Imported) -> Imported | None:
    """An export from before a `/forget` still holds the erased words."""
    erased = group.erased_pairs
    if line.author and group.member(line.author, line.author).forgotten:
        return None
    if not erased:
        return line
    asked = [text for text in (line.question, *line.wordings) if _pair_mark(text, line.answer) not in erased]
    return replace(line, question=asked[0], wordings=tuple(asked[1:])) if asked else None


def withdraw_author(group: Group, member: str) -> None:
    """After a ban. What the member's words had published goes to review, since a ban can be a mistake."""

    def theirs(excerpt: Excerpt) -> bool:
        return excerpt.member == member

    def withdrawn(entry: Entry) -> Entry | None:
        remains = _without(entry, theirs)
        others = tuple(wording for wording in entry.wordings if not any(map(theirs, wording.parts)))
        if not entry.last_published:
            return remains and replace(remains, wordings=others or entry.wordings)
        entry = replace(entry, wordings=others or entry.wordings)
        if entry.proposal and any(map(theirs, entry.proposal.answer.parts)) and entry.answer:
            entry = replace(entry, proposal=None)
        if entry.answer and (any(map(theirs, entry.answer.parts)) or not (others or entry.answer.vouched)):
            held = sent_to_review(entry, Hold.AUTHOR_BANNED)
            return replace(held, proposal=entry.proposal or held.proposal)
        return entry

    for turn in [stored.turn for stored in group.turns.values() if stored.turn.member == member]:
        group.replace_turn(blank_turn(turn.message))
    _rewrite(group, theirs, withdrawn)


def apply_edit(group: Group, models: Models, turn: Turn) -> None:
    """Give the entries the message's new text, and check them again."""
    text = Excerpt.of(turn).text

    def is_edited(excerpt: Excerpt) -> bool:
        return excerpt.id == turn.id and excerpt.text not in (turn.text, text)

    def new(excerpt: Excerpt) -> Excerpt:
        return replace(excerpt, text=text) if is_edited(excerpt) else excerpt

    def reworded(wording: Wording) -> Wording:
        if not any(map(is_edited, wording.parts)):
            return wording
        changed = Wording(tuple(map(new, wording.parts)))
        risky = (
            is_sensitive(changed.text)
            or is_unfit(models, changed.text)
            or lacks_a_contact(changed.text)
            or contacts(changed.text) - contacts(wording.text)
        )
        # Holding the entry would let any asker take its answer down, so the question stays as it was.
        return wording if risky and not turn.message.from_admin else changed

    def edited(entry: Entry) -> Entry:
        old, wordings = entry.answer, tuple(map(reworded, entry.wordings))
        entry = replace(entry.map_excerpts(new), wordings=wordings)
        if old and entry.answer and any(map(is_edited, old.parts)) and not turn.message.from_admin:
            answer = replace(entry.answer, vouched=False)
            entry = replace(entry, answer=answer)
            unfit = Hold.UNFIT if is_unfit(models, turn.text) else None
            if hold := hazard(group, entry.wordings[0], answer) or unfit or _slipped_in(old, answer, entry):
                entry = replace(sent_to_review(entry, hold), history=entry.history)
        return entry

    _rewrite(group, is_edited, edited)


def _keys(member: str, name: str) -> set[str]:
    """A mention may give no name, and what has no author at all is nobody's to erase."""
    return {member_key(one, name) for one in (member, name) if one}


def _has_only_name(excerpt: Excerpt, name: str) -> bool:
    return bool(name) and excerpt.sender == name and excerpt.member in ("", name)


def _pair_mark(question: str, answer: str) -> str:
    return digest(f"{letters(question)}\n{letters(answer)}")[:12]


def _pairs_with(entry: Entry, whose: Whose) -> Iterator[str]:
    """Each question and answer that an export of the entry could have had, and that holds these words."""
    if any(map(whose, entry.excerpts())):
        for answer in filter(None, (entry.answer, *entry.history)):
            for wording in entry.wordings:
                if any(map(whose, (*wording.parts, *answer.parts))):
                    yield from (_pair_mark(text, answer.text) for text in (wording.text, wording.title) if text)


def _slipped_in(old: Answer, new: Answer, entry: Entry) -> Hold | None:
    """Authors may mend their own contact, but not add one, nor change one that somebody else stood behind."""
    before, after = contacts(old.text), contacts(new.text)
    backed = old.vouched or any(contacts(earlier.text) for earlier in entry.history)
    return Hold.CHANGES_CONTACT if after - before and (backed or not before) else None


def _every_copy(group: Group) -> Iterator[Entry]:
    yield from group.faq.entries.values()
    for undo in group.undo.values():
        yield from filter(None, (*undo.before.values(), *undo.after.values()))
    yield from filter(None, (change.before for change in group.import_changes.values()))


def _rewrite(group: Group, whose: Whose, change: Callable[[Entry], Entry | None]) -> set[str]:
    """Change the entries that hold these words, and the copies that an undo would bring back. Returns their ids."""
    touched: set[str] = set()

    def changed(entry: Entry | None) -> Entry | None:
        if entry is None or not any(map(whose, entry.excerpts())):
            return entry
        touched.add(entry.id)
        return change(entry)

    for entry in list(group.faq.entries.values()):
        if not (remains := changed(entry)):
            group.faq.remove(entry.id)
        elif remains is not entry:
            group.faq.put(remains)
    for key, undo in list(group.undo.items()):
        before, after = ({id_: changed(entry) for id_, entry in side.items()} for side in (undo.before, undo.after))
        if not any((*before.values(), *after.values())):
            del group.undo[key]
        elif (before, after) != (undo.before, undo.after):
            group.undo[key] = replace(undo, before=before, after=after)
    for key, imported in list(group.import_changes.items()):
        if (earlier := changed(imported.before)) is not imported.before:
            group.import_changes[key] = replace(imported, before=earlier)
    return touched


def _clear_replies(group: Group, may_hold_the_words: Callable[[Reply], bool]) -> None:
    for key, reply in list(group.replies.items()):
        if (reply.text or reply.answer) and may_hold_the_words(reply):
            group.replies[key] = replace(reply, text="", answer="")


def _still_says(entry: Entry | None, reply: Reply) -> bool:
    if not (entry and any(answer and answer.text == reply.answer for answer in (entry.answer, *entry.history))):
        return False
    return not reply.text or entry.question[:_QUOTED_AT_LEAST] in reply.text


def _without(entry: Entry, whose: Whose) -> Entry | None:
    def stays(holder: Wording | Answer) -> bool:
        return not any(map(whose, holder.parts))

    def rest_of(answer: Answer) -> Answer | None:
        """Of an answer by several members, the others' parts."""
        authors = {part.member for part in answer.parts if whose(part)}
        parts = tuple(part for part in answer.parts if not whose(part) and part.member not in authors)
        return replace(answer, parts=parts, vouched=False) if parts else None

    history = tuple(filter(stays, entry.history))
    proposal = entry.proposal if entry.proposal and stays(entry.proposal.answer) else None
    if proposal:
        proposal = replace(proposal, context=tuple(excerpt for excerpt in proposal.context if not whose(excerpt)))
    answer = entry.answer if entry.answer and stays(entry.answer) else None
    lost = entry.answer or (entry.proposal.answer if entry.proposal else None)
    if lost and not (answer or proposal):
        if rest := rest_of(lost):
            proposal = Proposal(rest, Hold.UNSURE)
        elif history:
            proposal = Proposal(history[-1], Hold.NEWER_WITHDRAWN)
    entry = replace(entry, answer=answer, history=history, proposal=proposal)
    if wordings := tuple(wording for wording in entry.wordings if stays(wording) and wording.text != NO_QUESTION):
        return replace(entry, wordings=wordings)
    if not (answer or proposal):
        return None
    entry = replace(entry, wordings=(Wording((Excerpt(NO_QUESTION, entry.last_asked),)),))
    if answer and not answer.vouched:
        # An admin can word the question again.
        held = sent_to_review(entry, Hold.UNSURE)
        return replace(held, proposal=proposal or held.proposal)
    return entry
