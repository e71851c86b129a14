"""When a published entry can no longer be volunteered, and joins the admins' "still true?" list."""

import re
from collections.abc import Callable, Iterator
from datetime import datetime, timedelta
from enum import StrEnum

from dateutil.relativedelta import relativedelta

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


_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()  # noqa: SIM905
_MONTH_NAME = rf"(?:{'|'.join(_MONTHS)})(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?"
_DATES = [
    re.compile(pattern, re.A)
    for pattern in (
        r"(?:(?P<year>20\d\d)年)?(?<!\d)(?P<month>\d\d?) ?月 ?(?:(?P<day>\d\d?)(?![\d元块])[日号]?|底)",
        r"(?<![\w./-])(?P<year>20\d\d)[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)(?![\w/-])",
        rf"\b(?P<month>{_MONTH_NAME})\.? (?P<day>\d\d?)(?:st|nd|rd|th)?\b(?![:%])(?:,? (?P<year>20\d\d))?",
        rf"\b(?P<day>\d\d?)(?:st|nd|rd|th)? (?:of )?(?P<month>{_MONTH_NAME})\b(?:,? (?P<year>20\d\d))?",
    )
]
_YEARLY = re.compile(r"每年|\b(?:every|each) year|\b(?:annually|yearly)\b")
# A date on which something begins does not end it.
_BEGINS_BEFORE = re.compile(r"(?:\b(?:from|since|starting|as of|effective|after)(?: on)? )$")
_BEGINS_AFTER = re.compile(r" ?(?:起|开始|以后|之后)")
_WEEKDAY = re.compile(r"(?:周|星期|礼拜)([一二三四五六日天])|\b(mon|tues|wednes|thurs|fri|satur|sun)day\b")
_WEEKDAYS = {
    name: number
    for number, names in enumerate(["一 mon", "二 tues", "三 wednes", "四 thurs", "五 fri", "六 satur", "日 天 sun"])
    for name in names.split()
}
_PASSING = timedelta(days=3)
# A date without a year that lies further back than this means next year's.
_LOOKS_BACK = timedelta(days=120)


class Doubt(StrEnum):
    OLD = "old"
    DAY_PASSED = "day_passed"
    LATER_NOTICE = "later_notice"
    QUESTIONED = "questioned"
    CALLED_WRONG = "called_wrong"


def good_until(question: str, answer: Answer) -> datetime | None:
    """The end of the day, week or month that it hangs on, as "tomorrow" and "by March 15" do."""
    if answer.lasting or (answer.source is Source.FILE and len(answer.text) > _GUIDE_LENGTH):
        return None
    text = fold(f"{question} {answer.text}" if answer.source is Source.CHAT else answer.text)
    midnight = answer.time.replace(hour=0, minute=0, second=0, microsecond=0)
    ends = [] if _YEARLY.search(text) else [day for day in _dates(text, midnight) if day >= midnight]
    if ends:
        return max(ends) + timedelta(days=1)
    if _DAY.search(text):
        return midnight + timedelta(days=1)
    if _WEEK.search(text):
        return midnight + timedelta(days=7 - midnight.weekday())
    if _MONTH.search(text):
        return (midnight.replace(day=1) + timedelta(days=31)).replace(day=1)
    if not answer.passing:
        return None
    ahead = [(_WEEKDAYS[chinese or english] - midnight.weekday()) % 7 for chinese, english in _WEEKDAY.findall(text)]
    return midnight + (timedelta(days=max(ahead) + 1) if ahead else _PASSING)


def _dates(text: str, today: datetime) -> Iterator[datetime]:
    matches = sorted((found for pattern in _DATES for found in pattern.finditer(text)), key=lambda found: found.start())
    for found in matches:
        begins = _BEGINS_BEFORE.search(text, max(0, found.start() - 16), found.start())
        if (begins or _BEGINS_AFTER.match(text, found.end())) and found is matches[0]:
            continue
        month = int(found["month"]) if found["month"].isdigit() else _MONTHS.index(found["month"][:3]) + 1
        if 1 <= month <= len(_MONTHS):
            day = today + relativedelta(year=int(found["year"] or today.year), month=month, day=int(found["day"] or 31))
            yield day + relativedelta(years=int(not found["year"] and today - day > _LOOKS_BACK))


def expiry(entry: Entry) -> datetime | None:
    return good_until(entry.question, entry.answer) if entry.answer else None


def staleness(entry: Entry, now: datetime, expiry_of: Callable[[Entry], datetime | None] = expiry) -> Doubt | None:
    if not (entry.answer and entry.confirmed):
        return None
    if entry.noticed and entry.noticed > entry.confirmed:
        return Doubt.LATER_NOTICE
    until = expiry_of(entry)
    if until and until <= now:
        return Doubt.DAY_PASSED
    return Doubt.OLD if now - entry.confirmed > UNCONFIRMED_LIMIT else None


def doubt(entry: Entry, now: datetime, expiry_of: Callable[[Entry], datetime | None] = expiry) -> Doubt | None:
    """Why admins are asked whether it is still true."""
    if stale := staleness(entry, now, expiry_of):
        return stale
    if entry.answer and entry.questioned:
        return Doubt.QUESTIONED
    return Doubt.CALLED_WRONG if entry.answer and entry.objectors else None
