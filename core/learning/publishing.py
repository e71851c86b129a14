"""An answer taking over an entry, and what makes it wait for review instead."""

from dataclasses import replace
from datetime import timedelta

from core.chat.text import fold
from core.faq.entry import MAX_WORDINGS, NO_QUESTION, Answer, Entry, Hold, Proposal, Wording
from core.faq.hazards import contacts, is_destructive, is_sensitive, lacks_a_contact, swears
from core.faq.literal import literal
from core.group import Group
from core.loading import Models
from core.matcher.terms import STOPWORDS, units
from core.recognizer.inputs import Role, Trait

NEWCOMER_PERIOD = timedelta(days=1)
MAX_HISTORY = 20
# P(the same question) from which a second entry with another contact looks like a way round the review.
_RIVAL = 0.5
# P(statement) from which a text is no wording, even if it has been given a reply.
_PLAIN_STATEMENT = 0.75
_LOCAL_ADDRESSES = ("127.", "192.168.", "10.", "0.0.0.0")

# Holds that say little about the answer which the held one would replace.
DOUBTFUL = (Hold.UNSURE, Hold.UNFIT, Hold.POINTS_ELSEWHERE, Hold.CORRECTED)

HOLD_REASONS = {
    Hold.UNSURE: "the ranker is not sure",
    Hold.SENSITIVE: "it holds a card number, a key or a piped download",
    Hold.OWN_CONTACT: "a link or contact answers its author's own question",
    Hold.NEWCOMER_CONTACT: "a link or contact comes from a member who just joined",
    Hold.CHANGES_CONTACT: "it changes a link or contact",
    Hold.REPLACES_ADMIN: "it would replace what an admin wrote or approved",
    Hold.DISPUTED: "this answer was called wrong",
    Hold.UNFIT: "it may be a joke, abuse, a dangerous command or no real answer",
    Hold.POINTS_ELSEWHERE: "it points at a picture or file that is not part of it",
    Hold.CORRECTED: "it was taken back, corrected or said not to work",
    Hold.QUESTION_CONTACT: "its question holds a link or contact",
}


def is_contested(entry: Entry) -> bool:
    """Whether a sure newer answer waits for review, so that the published one may be out of date."""
    return bool(entry.answer and not entry.answer.vouched and entry.proposal and entry.proposal.hold not in DOUBTFUL)


def has_contact(wording: Wording) -> bool:
    """Whether the question has one that the bot would repeat, or hangs on one that was taken out."""
    if lacks_a_contact(wording.text):
        return True
    is_checked = all(part.from_admin for part in wording.parts)
    return not is_checked and any(not found.startswith(_LOCAL_ADDRESSES) for found in contacts(wording.text))


def hazard(group: Group, wording: Wording, answer: Answer) -> Hold | None:
    """What in its words, and in who wrote them, keeps this pair from being published unreviewed."""
    unchecked = [part for part in answer.parts if not part.from_admin]
    text = " ".join(part.text for part in unchecked)
    if is_sensitive(" ".join(part.text for part in wording.parts if not part.from_admin)) or is_sensitive(text):
        return Hold.SENSITIVE
    if is_destructive(text):
        return Hold.UNFIT
    if has_contact(wording):
        return Hold.QUESTION_CONTACT
    # A picture can be a payment code.
    if not (contacts(text) or any(part.words != part.text for part in unchecked)):
        return None
    if any(part.member == wording.parts[0].member for part in unchecked):
        return Hold.OWN_CONTACT
    for part in unchecked:
        joined = group.member(part.member, part.sender).joined
        if joined and part.time - joined < NEWCOMER_PERIOD:
            return Hold.NEWCOMER_CONTACT
    return None


def is_unfit(models: Models, text: str) -> bool:
    return swears(text) or models.reader.has(Trait.UNFIT, text)


def unfitness(models: Models, wording: Wording, answer: Answer) -> Hold | None:
    """What the reader finds wrong with a pair, whoever wrote it."""
    texts = [part.words for part in answer.parts]
    if any(is_unfit(models, text) for text in (wording.text, *texts)):
        return Hold.UNFIT
    points = not answer.shows_media and any(models.reader.has(Trait.POINTS, text) for text in texts)
    return Hold.POINTS_ELSEWHERE if points or models.reader.has(Trait.POINTS, wording.text) else None


def hold_for(group: Group, models: Models, entry: Entry, wording: Wording, answer: Answer) -> Hold | None:
    return (
        hazard(group, wording, answer) or unfitness(models, wording, answer) or _conflict(group, models, entry, answer)
    )


def say_the_same(earlier: str, later: str) -> bool:
    """Strict, since a change of one word can be the changed fact."""
    ours, theirs = ([unit for unit in units(fold(text)) if unit not in STOPWORDS] for text in (earlier, later))
    return fold(earlier) == fold(later) or (bool(ours) and ours == theirs and contacts(earlier) == contacts(later))


def published(entry: Entry, answer: Answer) -> Entry:
    """The entry with `answer` taking over."""
    earlier = [*entry.history, entry.answer] if entry.answer else entry.history
    history = tuple(old for old in earlier if old.parts != answer.parts)[-MAX_HISTORY:]
    unopposed = replace(entry, refused=(), refused_signs=(), objectors=(), questioned=None, like="")
    return replace(unopposed, answer=answer, proposal=None, history=history, confirmed=answer.time)


def sent_to_review(entry: Entry, hold: Hold) -> Entry:
    """The answer stays in the history too, so that the next one is still checked against it."""
    if not entry.answer:
        return entry
    return replace(entry, answer=None, history=(*entry.history, entry.answer), proposal=Proposal(entry.answer, hold))


def may_be_shown(models: Models, wording: Wording) -> bool:
    """For a question on its own: as a further wording, or on the list of unanswered ones."""
    unfit = is_unfit(models, wording.text) or models.reader.has(Trait.POINTS, wording.text)
    asks = models.reader.read(wording.text).roles[Role.STATEMENT] < _PLAIN_STATEMENT
    return bool(asks) and not (unfit or is_sensitive(wording.text) or has_contact(wording))


def with_wording(entry: Entry, wording: Wording) -> Entry:
    known = literal(wording.text) in {literal(other.text) for other in entry.wordings}
    if known or len(entry.wordings) >= MAX_WORDINGS or is_sensitive(wording.text):
        return entry
    return replace(entry, wordings=(*(other for other in entry.wordings if other.text != NO_QUESTION), wording))


def _conflict(group: Group, models: Models, entry: Entry, answer: Answer) -> Hold | None:
    if answer.vouched:
        return None
    if earlier := entry.last_published:
        if earlier.vouched:
            return Hold.REPLACES_ADMIN
        if contacts(earlier.text) != contacts(answer.text) or answer.shows_media:
            return Hold.CHANGES_CONTACT
        called_wrong = entry.proposal and entry.proposal.hold in (Hold.DISPUTED, Hold.CORRECTED)
        if called_wrong and say_the_same(earlier.text, answer.text):
            return Hold.DISPUTED
        return None
    # A second entry for the same question must be no way round these checks.
    index, new_contacts = group.faq.index(models.matcher), contacts(answer.text)
    near = 0 if new_contacts else models.matcher.thresholds.merged_near
    for match in models.matcher.match(entry.wordings[0].text, index, near).closest:
        if rival := group.faq.entries[match.entry].answer:
            if match.same >= _RIVAL and new_contacts and contacts(rival.text) not in (frozenset(), new_contacts):
                return Hold.CHANGES_CONTACT
            if match.same >= models.matcher.thresholds.sure and rival.vouched:
                return Hold.REPLACES_ADMIN
    return None
