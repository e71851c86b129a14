"""Dataclasses as the JSON in `doc` columns. Renaming a stored field needs a migration."""

import functools
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any, TypeVar, cast

from pydantic import TypeAdapter

from core.chat.message import Message
from core.chat.turn import Turn
from core.faq.entry import Entry
from core.group import Member, StoredTurn, Undo, Week
from core.group.records import Erasure, Import, ImportChange
from core.group.reply import Reply
from core.windows.asking import Asking

Document = TypeVar("Document")

# Tables that are loaded whole, each into the group's attribute of its name.
PLAIN_TABLES: dict[str, type] = {
    "members": Member,
    "replies": Reply,
    "undo": Undo,
    "weeks": Week,
    "imports": Import,
    "import_changes": ImportChange,
    "erased_pairs": str,
    "erasures": Erasure,
}
# Those among them whose rows have a `time`, and expire.
EXPIRING_TABLES = ("replies", "undo", "import_changes")
GROUP_TABLES = ("seen", "turns", "askings", "entries", "wording_keys", *PLAIN_TABLES)


@functools.cache
def _adapter(kind: Any) -> TypeAdapter[Any]:
    return TypeAdapter(kind)


def dump(value: object) -> str:
    return _adapter(cast(Hashable, type(value))).dump_json(value).decode("utf-8")


def parse(kind: type[Document], doc: str) -> Document:
    value: Document = _adapter(cast(Hashable, kind)).validate_json(doc)
    return value


@dataclass(frozen=True, slots=True)
class _TurnDocument:
    message: Message
    text: str
    addressees: tuple[str, ...]
    lane: str
    position: int
    asking: str


def dump_turn(stored: StoredTurn) -> str:
    turn = stored.turn
    return dump(_TurnDocument(turn.message, turn.text, turn.addressees, stored.lane, stored.position, stored.asking))


def parse_turn(doc: str) -> StoredTurn:
    document = parse(_TurnDocument, doc)
    turn = Turn(document.message, document.text, document.addressees)
    return StoredTurn(turn, document.lane, document.position, document.asking)


PARSERS: dict[str, Callable[[str], Any]] = {
    "turns": parse_turn,
    **{
        table: functools.partial(parse, kind)
        for table, kind in {"askings": Asking, "entries": Entry, **PLAIN_TABLES}.items()
    },
}
