"""The words of a message in Telegram's export: a text with entities, or the blocks of a rich message."""

from adapters.history import records
from adapters.history.records import Record
from core.chat.message import Mention

# What stands between the children of a rich message's node, by their key.
_CHILDREN = {
    "title": "",
    "text": "",
    "source": "",
    "blocks": "\n",
    "items": "\n",
    "rows": "\n",
    "cells": " | ",
    "caption": "",
}
_NOT_OWN_WORDS = ("blockquote", "quote", "strikethrough")


def words(record: Record) -> tuple[str, tuple[Mention, ...]]:
    mentions: list[Mention] = []
    text = _written(record.get("text"), mentions) or _written(record.get("rich_message"), mentions)
    return text, tuple(mentions)


def _written(node: object, mentions: list[Mention], between: str = "") -> str:
    if isinstance(node, list):
        return between.join(filter(None, (_written(child, mentions) for child in node)))
    if not isinstance(node, dict):
        return records.as_text(node, "text")
    kind = records.code(node, "type")
    # A collapsed quote folds the sender's own words.
    if kind in _NOT_OWN_WORDS and node.get("collapsed") is not True:
        return ""
    children = (_written(node.get(key), mentions, separator) for key, separator in _CHILDREN.items())
    text = "\n".join(filter(None, children))
    match kind:
        case "code" if "\n" not in text and "`" not in text and "language" not in node:
            return f"`{text}`"
        case "code" | "pre":
            return f"```{records.name(node, 'language')}\n{text}\n```"
        case "text_link" if (address := records.text(node, "href")) not in ("", text):
            return f"{text} ({address})"
        case "mention" | "mention_name":
            mentions.append(Mention(text, records.name(node, "user_id")))
    return text
