"""A rich message's blocks as text with entities. python-telegram-bot 22.8 leaves them as JSON."""

from collections.abc import Mapping
from typing import Any

from telegram import MessageEntity, User
from telegram.constants import MessageEntityType as Type

from adapters.outgoing import utf16_length

_ENTITIES = {kind.value: kind for kind in Type} | {"url": Type.TEXT_LINK}
_INLINE = ("text", "alternative_text", "expression", "summary")


def flattened(rich_message: Mapping[str, Any]) -> tuple[str, tuple[MessageEntity, ...]]:
    writer = _Writer()
    writer.write(rich_message)
    return "".join(writer.parts), tuple(writer.entities)


class _Writer:
    def __init__(self) -> None:
        self.parts: list[str] = []
        self.entities: list[MessageEntity] = []
        self._length = 0

    def write(self, node: object, separator: str = "") -> None:
        if isinstance(node, str):
            self.parts.append(node)
            self._length += utf16_length(node)
        elif isinstance(node, list | tuple):
            for place, part in enumerate(node):
                self.write(separator if place else "")
                self.write(part)
        elif isinstance(node, Mapping):
            self._write_object(node)

    def _write_object(self, node: Mapping[str, Any]) -> None:
        start = self._length
        self.write(node.get("label") and f"{node['label']} ")
        self.write([node.get(key) for key in _INLINE])
        self.write("\n" if "summary" in node else "")
        self.write(node.get("blocks") or node.get("items"), "\n")
        for place, row in enumerate(node.get("cells", ())):
            self.write("\n" if place else "")
            self.write(row, " | ")
        self.write(node.get("caption") and ["\n" if self._length > start else "", node["caption"]])
        if (kind := _ENTITIES.get(node.get("type", ""))) and self._length > start:
            user = User.de_json(node["user"]) if "user" in node else None
            self.entities.append(
                MessageEntity(kind, start, self._length - start, node.get("url"), user, node.get("language"))
            )
