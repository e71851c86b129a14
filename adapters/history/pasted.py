"""Messages copied out of a chat, in one of the forms of paste_forms.py."""

import re
from collections import Counter, deque
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime, timedelta

from adapters.history.blocks import blocks
from adapters.history.causes import Cause
from adapters.history.content import SERVICE_MESSAGES, content_id, with_exported_text
from adapters.history.paste_forms import DAY_RULE, FULL_TIME, Form
from adapters.history.senders import SYSTEM_SENDERS, Senders
from adapters.history.source import Source
from adapters.history.times import Times
from core.chat.identity import letters
from core.chat.message import Message

_UNDATED_GAP = timedelta(seconds=20)
_DAY = timedelta(days=1)
# WeFlow's text has 'name', and chatlog's name(id).
_EXPORTED_NAME = re.compile(r"['‘](?P<quoted>.+)['’]|(?P<name>.+)\((?P<id>wxid_\w+|我|[0-9]{5,12})\)")
_QUESTION_MARK = re.compile("[?？]")
_LINES_OF_CONTEXT = 2


def read(source: Source, form: Form, skipped: Counter[str]) -> Iterator[Message]:
    form = form.knowing_names(source)
    times = Times(source)
    # Times without dates are counted from the day of the paste, and then moved back until the last is in the past.
    last = deque((each for each in _messages(source, form, Counter()) if each.time_guessed), maxlen=1)
    ahead = last[0].time - source.saved if last else timedelta()
    back = -(-ahead // _DAY) * _DAY if form.has_clock else ahead
    moved = (
        replace(each, time=times.local(each.time - back)) if each.time_guessed else each
        for each in _messages(source, form, skipped)
    )
    return _with_ids(moved, form.has_clock)


def _messages(source: Source, form: Form, skipped: Counter[str]) -> Iterator[Message]:
    times = Times(source, lambda: (found[0] for _, line in source.lines() if (found := FULL_TIME.search(line[:200]))))
    day, time, is_export = "", source.saved, True
    senders: Senders[None] = Senders()
    for place, start, body in blocks(source, form.heading):
        fields = start.groupdict()
        if start.re is DAY_RULE:
            day = fields["day"]
            continue
        if form.time_below:
            fields["time"], _, body = body.partition("\n")
        written, clock = fields.get("time"), fields.get("clock")
        with source.at(place):
            if written or (day and clock):
                time = times.read(written or f"{day} {clock}")
            elif month_day := fields.get("month_day"):
                time = _in_the_past_year(f"{month_day} {clock}", source.saved, times)
            else:
                time = _next(time, clock, times)
        name = fields["name"].strip()
        if name in SYSTEM_SENDERS:
            skipped[SERVICE_MESSAGES] += 1
            continue
        parts = _EXPORTED_NAME.fullmatch(name)
        is_export = is_export and bool(parts and parts["quoted"])
        senders.add(None, name)
        message = Message(
            group="",
            id="",
            time=time,
            time_guessed=not (written or (day and clock) or fields.get("month_day")),
            sender=parts["quoted"] or parts["name"] if parts else name,
            sender_id=parts["id"] or "" if parts else "",
        )
        yield with_exported_text(message, body)
    # A paste may be a short piece of a group's chat, but an export is the whole of its chat.
    if is_export and senders.chats and not senders.are_a_group(None):
        raise source.error(Cause.TOO_FEW_SENDERS)


def _in_the_past_year(written: str, saved: datetime, times: Times) -> datetime:
    month, day = map(int, re.findall("[0-9]+", written)[:2])
    return times.read(f"{saved.year - ((month, day) > (saved.month, saved.day))}-{written}")


def _next(previous: datetime, clock: str | None, times: Times) -> datetime:
    """Never before the previous message."""
    if not clock:
        return previous + _UNDATED_GAP
    time = times.read(f"{previous.date()} {clock}")
    return times.local(time + _DAY) if time < previous else time


def _with_ids(messages: Iterator[Message], has_clock: bool) -> Iterator[Message]:
    """A guessed time differs from one paste to the next, so the id rests on the line and its neighbours.

    A question goes by the line after it, and any other line by those before it, back to a question. So overlapping
    pastes share their ids, while an old answer to a new question is new, and so is an old question with a new answer.
    """

    def said(message: Message | None) -> str:
        if message is None:
            return ""
        return content_id(letters(message.sender), letters(message.text), f"{message.time:%H:%M}" * has_clock)

    before: deque[str] = deque(maxlen=_LINES_OF_CONTEXT)
    repeats: Counter[str] = Counter()
    message = next(messages, None)
    while message:
        following = next(messages, None)
        if message.time_guessed:
            if _QUESTION_MARK.search(message.text):
                before.clear()
            key = content_id(*before, said(message), "" if before else said(following))
            before.append(said(message))
            repeats[key] += 1
            message = replace(message, id=content_id(key, str(repeats[key])))
        yield message
        message = following
