"""Topics in Telegram's export, where a post in a topic or under a channel's post "replies" to its root."""

import sys
from collections import defaultdict
from functools import cached_property

from adapters.history import records
from adapters.history.records import Record

# The last question of one export may be answered in the next, so a reply to an id this near the start is a real one.
_NEAR_THE_START = 20


class Topics:
    """Is shown all of a chat's messages first, since an export of some dates lacks the older roots."""

    def __init__(self) -> None:
        self.of_forum: set[str] = set()
        self._posts: set[str] = set()
        self._first = sys.maxsize
        # Who replied to each message from before the first.
        self._repliers: defaultdict[int, list[str]] = defaultdict(list)
        self._placed: dict[str, str] = {}

    def see(self, record: Record) -> None:
        number, replied, sender = (records.name(record, key) for key in ("id", "reply_to_message_id", "from_id"))
        if records.code(record, "action") == "topic_created":
            self.of_forum.add(number)
        elif sender.startswith("channel") and ("saved_from" in record or "forwarded_from" in record):
            self._posts.add(number)
        if number.isdecimal():
            self._first = min(self._first, int(number))
        if replied.isdecimal() and int(replied) < self._first and not record.get("reply_to_peer_id"):
            self._repliers[int(replied)].append(sender)

    def place(self, number: str, replied: str) -> str:
        """The message's topic, which is its root's id, or ""."""
        topic = next((each for each in (number, replied) if each in self._roots), self._placed.get(replied, ""))
        if topic:
            self._placed[number] = topic
        return topic

    @cached_property
    def _roots(self) -> set[str]:
        far_back = self._first - _NEAR_THE_START
        absent = {
            str(replied)
            for replied, senders in self._repliers.items()
            if replied < self._first
            # A member answers a message once, but posts in a topic again and again.
            and (len(senders) > max(2, len(set(senders))) or (len(senders) > 1 and replied < far_back))
        }
        return self.of_forum | self._posts | absent
