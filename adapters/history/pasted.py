"""Messages copied out of WeChat: a name, perhaps a time, then the words. Its clients write that in several ways."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta

from adapters.history.blocks import blocks
from adapters.history.content import content_id, letters, with_wechat_text
from adapters.history.source import Source
from adapters.history.times import CLOCK, DATE, YEAR_LAST_DATE, Times
from core.chat.message import Message

_NAME = r"(?P<name>[^\s「\"].{0,39}?)"
_FULL_TIME = rf"(?P<time>(?:{DATE}|{YEAR_LAST_DATE})[ ,]*{CLOCK})"
_TIME_ALONE = re.compile(_FULL_TIME)
# Mail from the phone app has one of these before each day.
_DAY_RULE = re.compile(rf"[—–-]{{3,}}\s*(?P<day>{DATE})\s*[—–-]{{3,}}")
_UNDATED_GAP = timedelta(seconds=20)
_LEAST_HEADINGS = 2


@dataclass(frozen=True)
class Form:
    heading: re.Pattern[str]
    time_below: bool = False

    def starts_block(self, line: str, following: str, after_blank: bool) -> re.Match[str] | None:
        if self.time_below and not _TIME_ALONE.fullmatch(following):
            return _DAY_RULE.fullmatch(line)
        return _DAY_RULE.fullmatch(line) or self.heading.fullmatch(line)


@dataclass(frozen=True)
class _UndatedForm(Form):
    """A member's own line can end in a colon or a time too, so a heading needs a blank line before it."""

    def starts_block(self, line: str, following: str, after_blank: bool) -> re.Match[str] | None:
        return _DAY_RULE.fullmatch(line) or (self.heading.fullmatch(line) if after_blank and following else None)


_NAME_AND_CLOCK = re.compile(rf"{_NAME}\s+(?P<clock>{CLOCK})[:：]?")
_NAME_AND_COLON = re.compile(rf"{_NAME}\s*[:：]")
_DATED_FORMS = (
    Form(re.compile(rf"{_NAME}[\s(（\[]+{_FULL_TIME}[)）\]]?[:：]?")),
    Form(re.compile(rf"\[?{_FULL_TIME}\]?\s+{_NAME}[:：]?")),
    Form(re.compile(rf"{_NAME}[:：]?"), time_below=True),
)
_OTHER_FORMS = (
    _UndatedForm(_NAME_AND_CLOCK),
    _UndatedForm(_NAME_AND_COLON),
    Form(_NAME_AND_CLOCK),
    Form(_NAME_AND_COLON),
    Form(re.compile(r"(?P<name>[^\s「\":：][^:：,，。?？]{0,31})(?:：|: )\s*(?P<words>\S.*)")),
)


def form_of(head: str) -> Form | None:
    """The form that the first lines have. A few lines of title may stand above them."""
    lines = ["", *(line.strip()[:1000] for line in head.split("\n")), ""]
    rows = list(zip(lines[1:], lines[2:], (not line for line in lines), strict=False))

    def headings(form: Form) -> int:
        return sum(bool((found := form.starts_block(*row)) and found.re is not _DAY_RULE) for row in rows)

    for forms in (_DATED_FORMS, _OTHER_FORMS):
        counts = {form: headings(form) for form in forms}
        # A stricter form comes first, and wins unless it finds far fewer messages.
        enough = max(_LEAST_HEADINGS, max(counts.values()) * 0.7, sum(map(bool, lines)) / 20)
        if form := next((form for form in forms if counts[form] >= enough), None):
            return form
    return None


def read(source: Source, form: Form) -> Iterator[Message]:
    times = Times(lambda: (found[0] for _, line in source.lines() if (found := _TIME_ALONE.search(line[:1000]))))
    saved = datetime.fromtimestamp(source.modified).astimezone()
    day, time, repeats = "", None, Counter[str]()
    for place, start, body in blocks(source, form.starts_block):
        fields = start.groupdict()
        if "day" in fields:
            day = fields["day"]
            continue
        if form.time_below:
            fields["time"], _, body = body.partition("\n")
        written = fields.get("time") or (f"{day} {fields['clock']}" if day and "clock" in fields else "")
        text = f"{fields.get('words', '')}\n{body}".strip()
        with source.at(place):
            time = times.read(written) if written else _guessed(time, saved, fields.get("clock"), times)
        # A guessed time differs from one paste to the next, so it can be no part of the id.
        said = content_id(letters(fields["name"]), letters(text))
        repeats[said] += not written
        message_id = "" if written else content_id(said, str(repeats[said]))
        message = Message(group=source.stem, id=message_id, time=time, sender=fields["name"].strip())
        yield with_wechat_text(message, text)


def _guessed(previous: datetime | None, saved: datetime, clock: str | None, times: Times) -> datetime:
    """From the day on which the text was saved, and never before the previous message."""
    if not clock:
        return previous + _UNDATED_GAP if previous else saved
    time = times.read(f"{(previous or saved).date()} {clock}")
    return time + timedelta(days=1) if previous and time < previous else time
