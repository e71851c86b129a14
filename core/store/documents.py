"""Dataclasses as the JSON in `doc` columns. Renaming a stored field needs a migration."""

import functools
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any, TypeVar, cast

from pydantic import TypeAdapter

from core.chat.message import Message
from core.chat.turn import Turn
from core.group import Placed
from core.recognizer import Reading

Document = TypeVar("Document")


@functools.cache
def _adapter(kind: Any) -> TypeAdapter[Any]:
    return TypeAdapter(kind)


def dump(value: object) -> str:
    return _adapter(cast(Hashable, type(value))).dump_json(value).decode("utf-8")


def parse(kind: type[Document], doc: str) -> Document:
    value: Document = _adapter(cast(Hashable, kind)).validate_json(doc)
    return value


@dataclass(frozen=True, slots=True)
class _StoredTurn:
    message: Message
    text: str
    addressees: tuple[str, ...]
    lane: str
    position: int
    asking: str


def dump_turn(placed: Placed) -> str:
    turn = placed.turn
    return dump(_StoredTurn(turn.message, turn.text, turn.addressees, placed.lane, placed.position, placed.asking))


def parse_turn(doc: str) -> Placed:
    stored = parse(_StoredTurn, doc)
    turn = Turn(stored.message, Reading(), stored.text, stored.addressees)
    return Placed(turn, stored.lane, stored.position, stored.asking)
