"""Puts each group's messages in order, marks the bot's own, and names those that came without an id."""

import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import replace

from pydantic import TypeAdapter

from adapters.history.causes import Cause
from adapters.history.content import content_id
from adapters.history.faults import Fault
from adapters.history.senders import Bots
from core.chat.events import Joined
from core.chat.identity import letters
from core.chat.message import Message

Happening = Message | Joined

_MESSAGE = TypeAdapter(Message)
_JOINED = TypeAdapter(Joined)


def timeline(events: Iterable[Happening]) -> Iterator[Happening]:
    return _with_ids(_oldest_first(events))


def _oldest_first(events: Iterable[Happening]) -> Iterator[Happening]:
    """Sorts in a temporary database, so that memory does not grow with the file."""
    last: dict[str, float] = {}
    forward = backward = 0
    bots = Bots()
    try:
        with closing(sqlite3.connect("", check_same_thread=False)) as spool:
            spool.execute("CREATE TABLE event (chat, time, is_message, body)")
            for event in events:
                if isinstance(event, Message):
                    bots.see(event)
                time = event.time.timestamp()
                forward += time > last.get(event.group, time)
                backward += time < last.get(event.group, time)
                last[event.group] = time
                body = _MESSAGE.dump_json(event) if isinstance(event, Message) else _JOINED.dump_json(event)
                row = (event.group, time, isinstance(event, Message), body)
                spool.execute("INSERT INTO event VALUES (?, ?, ?, ?)", row)
            # In a file that runs newest first, so do the messages of one minute.
            order = "chat, time, rowid DESC" if backward > forward else "chat, time, rowid" if backward else "rowid"
            for is_message, body in spool.execute(f"SELECT is_message, body FROM event ORDER BY {order}"):
                yield bots.marked(_MESSAGE.validate_json(body)) if is_message else _JOINED.validate_json(body)
    except sqlite3.OperationalError as error:
        raise Fault(Cause.NO_ROOM, reason=error) from None


def _with_ids(events: Iterable[Happening]) -> Iterator[Happening]:
    """An id rests on the minute and the letters, since spreadsheets drop seconds and members change their names."""
    minutes: dict[str, tuple[int, Counter[str]]] = {}
    for event in events:
        if isinstance(event, Message) and not event.id:
            minute = int(event.time.timestamp() // 60)
            if event.group not in minutes or minutes[event.group][0] != minute:
                minutes[event.group] = (minute, Counter())
            seen = minutes[event.group][1]
            said = content_id(str(minute), letters(event.text))
            seen[said] += 1
            event = replace(event, id=content_id(said, str(seen[said])))
        yield event
