"""One page that needs no other file."""

import base64
import hashlib
from collections.abc import Sequence
from functools import partial
from importlib import resources

import opencc
from jinja2 import Environment, StrictUndefined
from markupsafe import Markup

from bot.export.document import chapters, language_for, origin, size
from bot.export.entry import ExportedEntry
from bot.markup import rich_text
from bot.wording import say
from core.chat.text import HAN, fold


def as_html(entries: Sequence[ExportedEntry]) -> str:
    environment = Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True, undefined=StrictUndefined)
    environment.filters["rich_text"] = rich_text
    style, script = _asset("faq.css"), _asset("faq.js")
    language = language_for(entries)
    return environment.from_string(_asset("faq.html")).render(
        language=language,
        t=partial(say, language),
        origin=partial(origin, language),
        variants=_variants(entries),
        chapters=chapters(entries),
        size=size(language, len(entries)),
        style=Markup(style),
        script=Markup(script),
        policy=f"default-src 'none'; style-src {_allowed(style)}; script-src {_allowed(script)}",
    )


def _variants(entries: Sequence[ExportedEntry]) -> str:
    """Each Traditional character that a search of these entries could hold, followed by its Simplified form."""
    texts = (text for entry in entries for text in (entry.question, entry.answer, *entry.wordings))
    used = "\n".join(sorted({character for text in texts for character in HAN.findall(text)}))
    characters = sorted({*used.split(), *opencc.OpenCC("s2t").convert(used).split()})
    return " ".join(character + fold(character) for character in characters if fold(character) != character)


def _asset(name: str) -> str:
    return resources.files(__package__).joinpath(name).read_text("utf-8")


def _allowed(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"
