"""One page that needs no other file."""

import base64
import hashlib
from collections.abc import Sequence
from importlib import resources

from jinja2 import Environment, StrictUndefined
from markupsafe import Markup

from bot.export.document import chapters, labels_for
from bot.export.entry import ExportedEntry
from bot.markup import rich_text


def as_html(entries: Sequence[ExportedEntry]) -> str:
    environment = Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True, undefined=StrictUndefined)
    environment.filters["rich_text"] = rich_text
    style, script = _asset("faq.css"), _asset("faq.js")
    return environment.from_string(_asset("faq.html")).render(
        labels=labels_for(entries),
        chapters=chapters(entries),
        count=len(entries),
        style=Markup(style),
        script=Markup(script),
        policy=f"default-src 'none'; style-src {_allowed(style)}; script-src {_allowed(script)}",
    )


def _asset(name: str) -> str:
    return resources.files(__package__).joinpath(name).read_text("utf-8")


def _allowed(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"
