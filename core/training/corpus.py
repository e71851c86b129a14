"""Reads the labelled chats of a corpus folder and of the project's own written data."""

import json
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

from core.chat.message import Kind, Message, placeholder_kind
from core.errors import UserError

Row = dict[str, Any]

FOLDS = 3


@dataclass(frozen=True)
class Chat:
    """One group's log. `gold` holds each message's labels under its id."""

    messages: list[Message]
    gold: dict[str, Row]

    @property
    def is_irc(self) -> bool:
        return self.messages[0].group.startswith("irc-")

    def head(self, message_id: str) -> str:
        """The first message of a question that is split over several."""
        return str(self.gold[message_id].get("continues", message_id))

    def is_faq(self, message_id: str) -> bool:
        return self.gold.get(self.head(message_id), {}).get("question") == "faq"

    def answers(self) -> dict[str, set[str]]:
        """The answers to each question's head. One member's re-posts of a question share theirs."""
        shared: dict[tuple[str, str], set[str]] = defaultdict(set)
        found = {message.id: shared[self._first_asking(message.id), message.sender] for message in self.messages}
        for message_id, gold in self.gold.items():
            if gold.get("answers") in self.gold and self.head(gold["answers"]) in found:
                found[self.head(gold["answers"])].add(message_id)
        return found

    def _first_asking(self, message_id: str) -> str:
        while earlier := self.gold.get(message_id, {}).get("same_as"):
            message_id = earlier
        return message_id


def fold_of(name: str) -> int:
    """The part of the data that a group or a line is held out with."""
    return zlib.crc32(name.encode("utf-8")) % FOLDS


def read_rows(path: Path) -> list[Row]:
    if not path.is_file():
        raise UserError(f"{path} is missing.")
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines if line.strip()]


def rows_matching(folder: Path, pattern: str) -> list[Row]:
    return [row for path in sorted(folder.glob(pattern)) for row in read_rows(path)]


def grouped(rows: Iterable[Row], key: str) -> list[list[Row]]:
    groups = defaultdict(list)
    for row in rows:
        groups[row[key]].append(row)
    return list(groups.values())


def chats_from(rows: Iterable[Row]) -> list[Chat]:
    return [
        Chat([_message(row) for row in group], {row["id"]: row.get("gold") or {} for row in group})
        for group in grouped(rows, "group")
    ]


def training_chats(corpus: Path, written: Path) -> list[Chat]:
    rows = [row for name in ("zh", "en", "irc") for row in read_rows(corpus / "train" / f"chat-{name}.jsonl")]
    return chats_from([*rows, *rows_matching(written, "chat-*.jsonl"), *_labelled_irc(corpus, written)])


def _labelled_irc(corpus: Path, written: Path) -> Iterator[Row]:
    """The project holds only its labels for these stretches; their text is the corpus's."""
    stretches = {row["group"]: row for row in rows_matching(written, "labels-irc.jsonl")}
    for row in read_rows(corpus / "train" / "links-irc.jsonl"):
        stretch = stretches.get(row["group"])
        if stretch and int(stretch["first"]) <= int(row["id"]) <= int(stretch["last"]):
            yield row | {"gold": row["gold"] | stretch["gold"].get(row["id"], {})}


def _message(row: Row) -> Message:
    kind = placeholder_kind(row["text"])
    return Message(
        group=row["group"],
        id=row["id"],
        time=datetime.fromisoformat(row["time"]),
        sender=row["sender"],
        text="" if kind else row["text"],
        kind=kind or Kind.TEXT,
        reply_to=row.get("reply_to"),
    )
