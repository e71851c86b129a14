"""Which entry a question belongs to."""

from dataclasses import replace

from core.faq.entry import Entry, Wording
from core.faq.refusals import is_refused
from core.group import Group
from core.learning.publishing import may_be_shown, with_wording
from core.loading import Models
from core.matcher.conflicts import conflict
from core.matcher.index import Hit, Index
from core.matcher.terms import terms
from core.matcher.verified import Matcher
from core.windows.asking import Asking

_NEIGHBOURS = 2
# An answer with fewer terms ("可以", "晚上十点") answers many questions, so sharing it shows nothing.
_SPECIFIC_TERMS = 8
_SPECIFIC_ENGLISH_TERMS = 3
_SHARED_TERMS = 0.6


def entry_asked_by(group: Group, models: Models, asking: Asking, question: str, answer: str = "") -> Entry | None:
    faq, matcher = group.faq, models.matcher
    if known := faq.entries.get(asking.entry) or faq.word_for_word(question):
        return known
    if answer:
        hits = matcher.nearest(question, faq.index(matcher), _NEIGHBOURS)
        found = [hit.entry.id for hit in hits if _serve_each_other(models, question, answer, hit)]
    else:
        found = _sure_of(matcher, question, faq.index(matcher))
    found = found or _sure_of(matcher, question, faq.index(matcher, published=False))
    entries = (faq.entries[entry_id] for entry_id in found if entry_id != asking.not_entry)
    return next((entry for entry in entries if not is_refused(entry, matcher, question)), None)


def count_asking(group: Group, models: Models, entry: Entry | None, asking: Asking, wording: Wording) -> Entry:
    """Counts the asking once in the entry, which is new if need be, and returns that."""
    if entry is None:
        entry = Entry("", (wording,), asking.time)
    elif entry.id != asking.entry:
        entry = with_wording(entry, wording) if may_be_shown(models, wording) else entry
        entry = replace(entry, times_asked=entry.times_asked + 1, last_asked=max(entry.last_asked, asking.time))
    entry = group.faq.put(entry)
    group.put_asking(replace(group.askings[asking.id], entry=entry.id))
    return entry


def _sure_of(matcher: Matcher, question: str, index: Index) -> list[str]:
    sure = matcher.match(question, index, matcher.thresholds.merged_near).sure
    return [sure.entry] if sure else []


def _serve_each_other(models: Models, question: str, answer: str, hit: Hit) -> bool:
    limits, stored = models.matcher.thresholds, hit.wording.text
    alike = _same_specific_answer(answer, hit.entry.answer)
    if (hit.nearness < limits.merged_near and not alike) or conflict(question, stored) or stored == hit.entry.answer:
        return False
    needed = limits.merge_answered_alike if alike else limits.merge
    pairs = ((question, stored, hit.entry.answer), (stored, question, answer))
    return all(models.matcher.serves(*pair) >= needed for pair in pairs)


def _same_specific_answer(first: str, second: str) -> bool:
    ours, theirs = terms(first), terms(second)
    specific = _SPECIFIC_ENGLISH_TERMS if first.isascii() else _SPECIFIC_TERMS
    return len(ours & theirs) >= max(specific, _SHARED_TERMS * max(len(ours), len(theirs)))
