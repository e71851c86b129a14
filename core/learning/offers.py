"""An admin's word on an unanswered question that is offered as a wording of a published entry."""

from dataclasses import replace
from datetime import datetime

from core.faq.entry import Entry
from core.group import Group
from core.learning import undoing
from core.learning.curation import Outdated


def offered_to(group: Group, entry: Entry) -> Entry:
    like = None if entry.answer or entry.proposal else group.faq.probably_repeated_by(entry)
    if like is None:
        raise Outdated
    return like


def set_apart(group: Group, entry: Entry, now: datetime) -> str:
    """It is another question, and joins the unanswered ones. Returns the id that undoes it."""
    offered_to(group, entry)
    return undoing.commit(group, {entry.id: replace(entry, like="")}, now)
