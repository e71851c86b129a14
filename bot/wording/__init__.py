"""Everything that the bot says to members and admins, in Chinese and English."""

import functools
import tomllib
from importlib.resources import files

from core.chat.text import Language


@functools.cache
def phrases(language: Language) -> dict[str, str]:
    """By "section.name"."""
    documents = (tomllib.loads(file.read_text(encoding="utf-8")) for file in (files(__name__) / language).iterdir())
    sections = (section for document in documents for section in document.items())
    return {f"{section}.{name}": text for section, texts in sections for name, text in texts.items()}


def say(language: Language, key: str, /, **values: object) -> str:
    return phrases(language)[key].format(**values)


def shortened(text: str, limit: int) -> str:
    """On one line."""
    line = " ".join(text.split())
    return line if len(line) <= limit else f"{line[: limit - 1]}…"
