"""Reads labelled chats: the project's own written ones, a corpus folder's, and a user's."""

import json
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import Any

from core.chat.message import Message
from core.chat.turn import Turn, make_turn
from core.errors import UserError
from core.windows.asking import extended, opened, window_of
from core.windows.window import RECENT_TURNS, Window

Row = dict[str, Any]

FOLDS = 3


@dataclass(frozen=True)
class Chat:
    """One group's log. `gold` holds each message's labels under its id."""

    turns: list[Turn]
    gold: dict[str, Row]

    @property
    def name(self) -> str:
        return self.turns[0].message.group

    def head(self, message_id: str) -> str:
        """The first message of a question that is split over several."""
        return str(self.gold.get(message_id, {}).get("continues", message_id))

    def is_faq(self, message_id: str) -> bool:
        return self.gold.get(self.head(message_id), {}).get("question") == "faq"

    def answers(self) -> dict[str, set[str]]:
        """The answers to each question's head. One member's re-posts of a question share theirs."""
        shared: dict[tuple[str, str], set[str]] = defaultdict(set)
        found = {turn.id: shared[self.first_asking(turn.id), turn.member] for turn in self.turns}
        for message_id, gold in self.gold.items():
            if "answers" in gold and self.head(gold["answers"]) in found:
                found[self.head(gold["answers"])].add(message_id)
        return found

    def first_asking(self, message_id: str) -> str:
        passed = set()
        while (earlier := self.gold.get(message_id, {}).get("same_as")) and earlier not in passed:
            passed.add(message_id := earlier)
        return message_id

    def window(self, place: int, size: int) -> Window | None:
        """The window that the turn at this place opens, with the parts that its labels give it."""
        head, before = self.turns[place], self.turns[max(0, place - RECENT_TURNS) : place]
        asking, after = opened(head, [], before), self.turns[place + 1 : place + 1 + size]
        for turn in after:
            asking = extended(asking, turn, not asking.candidates and self.head(turn.id) == head.id)
        return window_of(asking, {turn.id: turn for turn in (*before, head, *after)}.get)


@dataclass(frozen=True)
class Sources:
    """The written data is enough to train on. `corpus` adds the public sets, and `logs` a user's own."""

    written: Path
    corpus: Path | None = None
    logs: tuple[Path, ...] = ()

    def public(self, name: str) -> list[Row]:
        """No rows where the set is not at hand."""
        return rows_matching(self.corpus / "train", f"{name}.jsonl") if self.corpus else []

    def rows(self, pattern: str) -> list[Row]:
        """The written files of this name, and the corpus's groups that are not among them."""
        written = rows_matching(self.written, f"{pattern}.jsonl")
        known = {row["group"] for row in written}
        return written + [row for row in self.public(pattern) if row["group"] not in known]

    def chats(self) -> list[Chat]:
        rows = self.rows("chat-*") + [row for log in self.logs for row in read_rows(log)]
        return chats_from([*rows, *self._labelled_stretches()])

    def _labelled_stretches(self) -> Iterator[Row]:
        """The project holds only its labels for these; their text is the corpus's."""
        stretches = {row["group"]: row for row in rows_matching(self.written, "labels-irc.jsonl")}
        for row in self.public("links-irc"):
            stretch = stretches.get(row["group"])
            if stretch and int(stretch["first"]) <= int(row["id"]) <= int(stretch["last"]):
                yield row | {"gold": row["gold"] | stretch["gold"].get(row["id"], {})}


def fold_of(name: str) -> int:
    """The part of the data that a group is held out with."""
    return zlib.crc32(name.encode("utf-8")) % FOLDS


def read_rows(path: Path) -> list[Row]:
    if not path.is_file():
        raise UserError(f"{path} is missing.")
    try:
        with path.open(encoding="utf-8-sig") as lines:
            return [json.loads(line) for line in lines if line.strip()]
    except ValueError:
        raise UserError(f"{path} must be JSON Lines in UTF-8.") from None


def rows_matching(folder: Path, pattern: str) -> list[Row]:
    return [row for path in sorted(folder.glob(pattern)) for row in read_rows(path)]


def grouped(rows: Iterable[Row], key: str) -> list[list[Row]]:
    groups = defaultdict(list)
    for row in rows:
        groups[row[key]].append(row)
    return list(groups.values())


def chats_from(rows: Iterable[Row]) -> list[Chat]:
    try:
        return [
            Chat(_turns(group), {row["id"]: row.get("gold") or {} for row in group}) for group in grouped(rows, "group")
        ]
    except (ValueError, KeyError, TypeError):
        raise UserError("Each line of a labelled log needs group, id, time, sender and text, as strings.") from None


def _turns(rows: Iterable[Row]) -> list[Turn]:
    turns: list[Turn] = []
    for row in rows:
        time = datetime.fromisoformat(row["time"])
        message = Message(group=row["group"], id=row["id"], time=time, sender=row["sender"], text=row["text"])
        turns.append(make_turn(replace(message, reply_to=row.get("reply_to")), turns[-RECENT_TURNS:]))
    return turns
