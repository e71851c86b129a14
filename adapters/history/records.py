"""JSON records, and their fields as text."""

import json
import re
import unicodedata
from collections.abc import Iterator, Mapping

from adapters.history.limits import MAX_NAME_CHARS, MAX_NESTING
from adapters.history.source import Source

Record = Mapping[str, object]

TOO_DEEP = f"nested more than {MAX_NESTING} levels deep"
# JSON can spell half an emoji, which nothing can store.
_HALF_CHARACTER = re.compile("[\ud800-\udfff]")
_NUMBER = re.compile(r"[0-9]+(?:\.[0-9]+)?(?:e[-+]?[0-9]+)?")


def json_lines(source: Source) -> Iterator[tuple[str, Record]]:
    """Each line's place and record."""
    for number, line in source.lines():
        if line.strip():
            place = f"line {number}"
            with source.at(place):
                record = parse_record(line)
            yield place, record


def parse_record(line: str) -> Record:
    try:
        value = json.loads(line)
    except json.JSONDecodeError as error:
        raise ValueError(f"not valid JSON at column {error.pos + 1} ({error.msg.removesuffix(' at')})") from None
    except RecursionError:
        raise ValueError(TOO_DEEP) from None
    except ValueError:
        raise ValueError("a number is too long") from None
    level = [value]
    for _ in range(MAX_NESTING):
        parts = [part for part in level if isinstance(part, dict | list)]
        if not parts:
            return as_record(value)
        level = [child for part in parts for child in (part.values() if isinstance(part, dict) else part)]
    raise ValueError(TOO_DEEP)


def as_record(value: object) -> Record:
    if not isinstance(value, dict):
        raise ValueError("expected a JSON object, {…}")
    return value


def as_text(value: object, key: str) -> str:
    if value is None:
        return ""
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        raise ValueError(f'"{key}" must be text')
    return _HALF_CHARACTER.sub("\ufffd", str(value))


def text(record: Record, key: str) -> str:
    return as_text(record.get(key), key)


def name(record: Record, *keys: str) -> str:
    """An id or a name, from the first of the keys that has one."""
    for key in keys:
        if value := text(record, key).strip():
            if len(value) > MAX_NAME_CHARS:
                raise ValueError(f'"{key}" is longer than {MAX_NAME_CHARS} characters')
            return value
    return ""


def code(record: Record, *keys: str) -> str:
    """A type's name or number, whose letter case and ".0" mean nothing."""
    word = unicodedata.normalize("NFKC", name(record, *keys)).casefold()
    return f"{float(word):g}" if _NUMBER.fullmatch(word) else word


def required(record: Record, key: str) -> str:
    if value := name(record, key):
        return value
    raise ValueError(f'"{key}" is missing')


def items(record: Record, key: str) -> list[object]:
    value = record.get(key) or []
    if not isinstance(value, list):
        raise ValueError(f'"{key}" must be a list')
    return value
