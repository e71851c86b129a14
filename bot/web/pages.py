"""Rendering a template in the visitor's language."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any
from urllib.parse import urlencode

import jinja2
from fastapi import Request
from fastapi.responses import HTMLResponse

from bot.clock import local_now
from bot.markup import rich_text
from bot.wording import say, shortened
from core.chat.text import Language
from core.faq.freshness import doubt, staleness
from core.learning.editing import other_wordings

PAGE_SIZE = 50
_LANGUAGE = re.compile(r"\b(zh|en)\b")

_templates = jinja2.Environment(
    loader=jinja2.PackageLoader("bot.web"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_templates.filters.update(rich=rich_text, short=shortened)
_templates.globals.update(doubt=doubt, staleness=staleness, other_wordings=other_wordings)


@dataclass(frozen=True)
class Paged:
    everything: Sequence[Any]
    wanted: int
    size: int = PAGE_SIZE

    @property
    def last(self) -> int:
        return max(1, -(-len(self.everything) // self.size))

    @property
    def number(self) -> int:
        return min(max(self.wanted, 1), self.last)

    @property
    def rows(self) -> Sequence[Any]:
        return self.everything[(self.number - 1) * self.size : self.number * self.size]


def language_for(request: Request) -> Language:
    choices = (request.query_params.get("lang"), request.cookies.get("lang"), request.headers.get("accept-language"))
    found = _LANGUAGE.search(" ".join(filter(None, choices)).lower())
    return "zh" if found and found[1] == "zh" else "en"


def _this_page(request: Request, **changes: object) -> str:
    """Keeps the search and the place, and drops word of the last action."""
    kept = {name: value for name, value in request.query_params.items() if name in ("q", "page", "back", "held")}
    return f"?{urlencode(kept | changes)}"


def render(request: Request, template: str, status: int = 200, /, **values: object) -> HTMLResponse:
    language = language_for(request)
    common = {"request": request, "language": language, "t": partial(say, language), "now": local_now()}
    values["this_page"] = partial(_this_page, request)
    response = HTMLResponse(_templates.get_template(f"{template}.html").render(common | values), status)
    if "lang" in request.query_params:
        response.set_cookie("lang", language, max_age=365 * 86_400, httponly=True)
    return response
