"""JSON records, and their fields as text."""

import json
import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping
from decimal import Decimal

from adapters.history.causes import Cause
from adapters.history.faults import Fault, Place
from adapters.history.limits import MAX_NAME_CHARS, MAX_NESTING
from adapters.history.source import Source

Record = Mapping[str, object]
# Each call is a new pass over the file.
Records = Callable[[], Iterator[tuple[Place, Record]]]

# JSON can spell half an emoji, which nothing can store.
_HALF_CHARACTER = re.compile("[\ud800-\udfff]")
_NUMBER = re.compile(r"[0-9]++(?:\.[0-9]++)?(?:e[-+]?[0-9]++)?")
_YES = ("true", "yes", "y", "1", "是")


def json_lines(source: Source) -> Iterator[tuple[Place, Record]]:
    for place, line in source.lines():
        if line.strip():
            with source.at(place):
                record = parse_record(line)
            yield place, record


def parse_record(line: str) -> Record:
    try:
        value = json.loads(line)
    except json.JSONDecodeError as error:
        raise Fault(Cause.BAD_JSON_AT, column=error.pos + 1, reason=error.msg.removesuffix(" at")) from None
    except RecursionError:
        raise Fault(Cause.TOO_DEEP, limit=MAX_NESTING) from None
    except ValueError:
        raise Fault(Cause.NUMBER_TOO_LONG) from None
    level = [value]
    for _ in range(MAX_NESTING):
        parts = [part for part in level if isinstance(part, dict | list)]
        if not parts:
            return as_record(value)
        level = [child for part in parts for child in (part.values() if isinstance(part, dict) else part)]
    raise Fault(Cause.TOO_DEEP, limit=MAX_NESTING)


def as_record(value: object) -> Record:
    if not isinstance(value, dict):
        raise Fault(Cause.NOT_AN_OBJECT)
    return value


def as_text(value: object, key: str) -> str:
    if value is None:
        return ""
    if isinstance(value, bool) or not isinstance(value, str | int | float | Decimal):
        raise Fault(Cause.NOT_A_STRING, key=key)
    return _HALF_CHARACTER.sub("\ufffd", str(value))


def field(record: object, key: str) -> object:
    """`key` may be a path, such as "sender.name"."""
    if isinstance(record, dict) and key in record:
        return record[key]
    for step in key.split("."):
        record = record.get(step) if isinstance(record, dict) else None
    return record


def text(record: Record, key: str) -> str:
    return as_text(field(record, key), key)


def name(record: Record, *keys: str) -> str:
    """An id or a name, from the first of the keys that has one."""
    for key in keys:
        if (key in record or "." in key) and (value := text(record, key).strip()):
            if len(value) > MAX_NAME_CHARS:
                raise Fault(Cause.FIELD_TOO_LONG, key=key, limit=MAX_NAME_CHARS)
            # pandas writes 12 as 12.0.
            return value if isinstance(field(record, key), str) else value.removesuffix(".0")
    return ""


def code(record: Record, *keys: str) -> str:
    return plain_code(name(record, *keys))


def plain_code(written: str) -> str:
    """A type's name or number, whose letter case, full stop and ".0" mean nothing."""
    word = unicodedata.normalize("NFKC", written).casefold().rstrip(".。")
    return f"{float(word):.15g}" if _NUMBER.fullmatch(word) else word


def word(record: Record, key: str) -> str:
    """A code that may also be JSON's true or false."""
    value = record.get(key)
    return str(value).lower() if isinstance(value, bool) else code(record, key)


def flag(record: Record, *keys: str) -> bool:
    return any(word(record, key) in _YES for key in keys if key in record)


def required(record: Record, key: str) -> str:
    if value := name(record, key):
        return value
    raise Fault(Cause.MISSING, key=key)


def items(record: Record, key: str) -> list[object]:
    value = field(record, key) or []
    if not isinstance(value, list):
        raise Fault(Cause.NOT_A_LIST, key=key)
    return value
