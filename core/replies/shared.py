"""Answering from the entries that other groups share. The group's own entry wins."""

import heapq
from dataclasses import replace
from datetime import datetime

from core.faq.entry import Entry
from core.faq.freshness import staleness
from core.faq.refusals import refusing
from core.group import Group
from core.group.shared import Objections, is_shared
from core.learning.publishing import is_contested
from core.matcher.verified import Matcher

_MAX_ENTRIES_OBJECTED_TO = 500


def search(group: Group, matcher: Matcher, query: str, limit: int, now: datetime) -> list[Entry]:
    """The closest published entries, of the group's own and those shared with it."""
    if not group.shared.faq.entries:
        return group.faq.search(matcher, query, limit)
    own = matcher.search(query, group.faq.index(matcher), limit)
    # Twice as many, since some may be stale.
    others = matcher.search(query, group.shared.faq.index(matcher), 2 * limit)
    closest = heapq.merge(own, others, key=lambda match: -match.cosine)
    return _listed(group, matcher, [match.entry for match in closest], limit, now)


def most_asked(group: Group, matcher: Matcher, limit: int, now: datetime) -> list[Entry]:
    """The group's own come first."""
    entries = (*group.faq.published()[:limit], *group.shared.faq.published())
    return _listed(group, matcher, [entry.id for entry in entries], limit, now)


def own_version(group: Group, matcher: Matcher, shared: Entry) -> tuple[Entry | None, bool]:
    """The group's own entry for a shared entry's question, and whether it is surely that."""
    faq = group.faq
    for text in (shared.question, *(wording.text for wording in shared.wordings)):
        if (own := faq.word_for_word(text)) and _takes_over(own, shared):
            return own, True
    matches = faq.match(matcher, shared.question)
    if matches.likely:
        return faq.entries[matches.likely.entry], matches.sure is not None
    waiting = matcher.match(shared.question, faq.index(matcher, published=False), matcher.thresholds.merged_near).sure
    return (faq.entries[waiting.entry] if waiting and _takes_over(faq.entries[waiting.entry], shared) else None), True


def note_objection(group: Group, matcher: Matcher, entry: Entry, question: str, objector: str) -> Objections:
    """Bars the match in this group alone. There is no `objector` to the entry itself where it was only hinted."""
    old = group.profile.objections.get(entry.id, Objections())
    barred = replace(entry, refused=old.refused, refused_signs=old.refused_signs)
    barred = refusing(barred, matcher, question) if question else barred
    objectors = tuple(filter(None, dict.fromkeys((*old.objectors, objector))))
    return _put(group, entry, Objections(barred.refused, barred.refused_signs, objectors, old.disputed))


def dispute(group: Group, entry: Entry) -> None:
    """It is no longer volunteered in this group, until its answer changes."""
    _put(group, entry, replace(group.profile.objections.get(entry.id, Objections()), disputed=True))


def _put(group: Group, entry: Entry, objections: Objections) -> Objections:
    others = [(id_, held) for id_, held in group.profile.objections.items() if id_ != entry.id]
    latest = dict([*others, (entry.id, objections)][-_MAX_ENTRIES_OBJECTED_TO:])
    group.profile = replace(group.profile, objections=latest)
    return objections


def _takes_over(own: Entry, shared: Entry) -> bool:
    """An answer in review does too, unless it is a doubtful one that was never published."""
    assert shared.answer
    challenged = replace(shared, answer=replace(shared.answer, vouched=False), proposal=own.proposal)
    return bool(own.answer or (own.proposal and own.last_published) or is_contested(challenged))


def _listed(group: Group, matcher: Matcher, ids: list[str], limit: int, now: datetime) -> list[Entry]:
    listed: dict[str, Entry] = {}
    for entry in filter(None, map(group.entry, ids)):
        if len(listed) == limit:
            break
        if is_shared(entry.id):
            if staleness(entry, now):
                continue
            own, _ = own_version(group, matcher, entry)
            entry = own or entry
        if entry.answer:
            listed[entry.id] = entry
    return list(listed.values())
