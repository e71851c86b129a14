"""When a published entry can no longer be volunteered, and joins the admins' "still true?" list."""

import re
from datetime import datetime, timedelta
from enum import StrEnum

from core.chat.text import fold
from core.faq.entry import Answer, Entry, Source

UNCONFIRMED_LIMIT = timedelta(days=180)
# A longer answer from an FAQ file is a guide, in which "today" is an example.
_GUIDE_LENGTH = 200

_DAY = re.compile(
    r"今[天日晚早]|(?<![说声证注写表])明[天日晚早]|(?<![然以之])后天(?![性的])|昨[天晚]|待会|一会儿就|等会儿?就"
    r"|\b(?:today|tonight|tomorrow|tmrw?|yesterday|this (?:morning|afternoon|evening))\b",
    re.A,
)
_WEEK = re.compile(
    r"(?:这|本|(?<![一看问查])下)个?(?:周(?![边围期])|星期|礼拜)"
    r"|\b(?:this|next) (?:week(?:end)?|(?:mon|tues|wednes|thurs|fri|satur|sun)day)\b",
    re.A,
)
_MONTH = re.compile(r"(?:这个|本|下个)月|\b(?:this|next) month\b", re.A)


class Doubt(StrEnum):
    OLD = "old"
    DAY_PASSED = "day_passed"
    LATER_NOTICE = "later_notice"
    CALLED_WRONG = "called_wrong"


def good_until(question: str, answer: Answer) -> datetime | None:
    """The end of the day, week or month in which it was said, if it hangs on that, as "tomorrow" does."""
    if answer.source is Source.FILE and len(answer.text) > _GUIDE_LENGTH:
        return None
    text = fold(f"{question} {answer.text}" if answer.source is Source.CHAT else answer.text)
    midnight = answer.time.replace(hour=0, minute=0, second=0, microsecond=0)
    if _DAY.search(text):
        return midnight + timedelta(days=1)
    if _WEEK.search(text):
        return midnight + timedelta(days=7 - midnight.weekday())
    if _MONTH.search(text):
        return (midnight.replace(day=1) + timedelta(days=31)).replace(day=1)
    return None


def staleness(entry: Entry, now: datetime) -> Doubt | None:
    if not (entry.answer and entry.confirmed):
        return None
    if entry.noticed and entry.noticed > entry.confirmed:
        return Doubt.LATER_NOTICE
    until = good_until(entry.question, entry.answer)
    if until and entry.confirmed < until <= now:
        return Doubt.DAY_PASSED
    return Doubt.OLD if now - entry.confirmed > UNCONFIRMED_LIMIT else None


def doubt(entry: Entry, now: datetime) -> Doubt | None:
    """Why admins are asked whether it is still true."""
    return staleness(entry, now) or (Doubt.CALLED_WRONG if entry.answer and entry.refused else None)
