"""The entry that a question repeats: one of the group's own, or else one that is shared with it."""

from dataclasses import dataclass, replace

from core.faq.entry import Entry
from core.faq.freshness import staleness
from core.faq.refusals import is_refused
from core.group import Group
from core.group.shared import is_shared
from core.loading import Models
from core.matcher import Match
from core.matcher.verified import Matcher
from core.recognizer import Prediction
from core.replies.shared import own_version
from core.windows.asking import Asking
from core.windows.window import Window

_WORD_FOR_WORD = "asked word for word"
_IN_REVIEW = "its entry waits for review"


@dataclass(frozen=True, slots=True)
class Found:
    entry: Entry | None
    reason: str
    sure: bool = False
    # The group's own closest entries, where the matcher is sure of none.
    doubtful: tuple[Match, ...] = ()


def repeats_word_for_word(group: Group, text: str) -> bool:
    known = (faq.word_for_word(text) for faq in (group.faq, group.shared.faq) if faq.entries)
    return any(entry and entry.answer and entry.answer.text != text for entry in known)


def asks(group: Group, models: Models, text: str, prediction: Prediction) -> bool:
    """A few bare words ("驿站位置") may or may not ask. They do if they probably repeat a published question."""
    if prediction.is_question or not prediction.stands_alone:
        return prediction.is_question
    return any(faq.match(models.matcher, text).likely for faq in (group.faq, group.shared.faq))


def find(group: Group, models: Models, window: Window) -> Found:
    question, matcher = window.text, models.matcher
    known = group.faq.word_for_word(question)
    if known and known.answer:
        return Found(known, _WORD_FOR_WORD, sure=True)
    in_review = bool(known and known.proposal)
    if not (repeats_word_for_word(group, question) or _stands_alone(models, window)):
        return Found(None, _IN_REVIEW if in_review else "it is not put to the group as a question that stands alone")
    own = Found(None, _IN_REVIEW) if in_review else _find_own(group, matcher, question)
    return own if own.entry else _find_shared(group, matcher, question) or own


def is_answered_by_sharing(group: Group, matcher: Matcher, asking: Asking, window: Window) -> bool:
    """Whether a shared entry serves the question, so that it does not belong on the list of unanswered ones."""
    question, now = window.text, asking.time
    if (reply := group.replies.get(asking.id)) and reply.thanked and is_shared(reply.entry):
        return True
    found = _find_shared(group, matcher, question)
    if not (found and found.sure and (entry := found.entry) and is_shared(entry.id)):
        return False
    return not (staleness(entry, now) or group.disputes(entry) or is_refused(entry, matcher, question))


def _stands_alone(models: Models, window: Window) -> bool:
    before = [turn for turn in window.before if turn.id != window.parts[0].id]
    return models.recognizer.recognize(replace(window.parts[0], text=window.text), before).stands_alone


def _find_own(group: Group, matcher: Matcher, question: str) -> Found:
    matches = group.faq.match(matcher, question)
    entry = group.faq.entries[matches.likely.entry] if matches.likely else None
    return Found(entry, matches.reason, matches.sure is not None, () if matches.sure else matches.closest)


def _find_shared(group: Group, matcher: Matcher, question: str) -> Found | None:
    if not (faq := group.shared.faq).entries:
        return None
    if known := faq.word_for_word(question):
        entry_id, reason, sure = known.id, _WORD_FOR_WORD, True
    elif (matches := faq.match(matcher, question)).likely:
        entry_id, reason, sure = matches.likely.entry, matches.reason, matches.sure is not None
    else:
        return None
    own, is_same = own_version(group, matcher, faq.entries[entry_id])
    if not own:
        return Found(group.entry(entry_id), f"{reason}, in a shared FAQ", sure)
    if not own.answer:
        return Found(None, _IN_REVIEW)
    return Found(own, f"{reason}, in a shared FAQ; the group's own entry wins", sure and is_same)
