"""Taking a posted form: once however often it is sent, and back to where it stood."""

import asyncio
import hmac
from collections.abc import Awaitable, Callable
from typing import Annotated
from urllib.parse import parse_qsl, urlencode, urlsplit

from fastapi import Depends, HTTPException, Request, Response
from fastapi.responses import RedirectResponse
from starlette.datastructures import FormData

from bot.web.site import Admin, Site, Visit
from core.faq.literal import digest

MAX_FIELD_BYTES = 8 * 2**20
_MAX_FIELDS = 100
_FORMS_REMEMBERED = 2000
_LISTS = (
    "",
    "/queue",
    "/digest",
    "/entries",
    "/unanswered",
    "/doubts",
    "/unspoken",
    "/recent",
)


async def read_form(request: Request, files: int = 0) -> FormData:
    """It is kept with the request, so that a refusal can hand back what was typed."""
    form = await request.form(max_files=files, max_fields=_MAX_FIELDS, max_part_size=MAX_FIELD_BYTES)
    request.state.form = form
    return form


async def posted(visit: Admin) -> FormData:
    """The body is read only once the link is known to be good."""
    form = await read_form(visit.request, files=1)
    visit.request.state.form_token = visit.form_token
    if not hmac.compare_digest(typed(form, "form_token").encode(), visit.form_token.encode()):
        await form.close()
        raise HTTPException(403)
    return form


Posted = Annotated[FormData, Depends(posted)]


def typed(form: FormData, name: str) -> str:
    value = form.get(name)
    return value.replace("\r\n", "\n").strip() if isinstance(value, str) else ""


def lines(text: str) -> list[str]:
    return list(filter(str.strip, text.split("\n")))


async def once(request: Request, form: FormData, act: Callable[[], Awaitable[str]]) -> Response:
    """Run `act`, and go to the address that it gives. The same form from the same page only goes there again."""
    if not typed(form, "once"):
        return RedirectResponse(await act(), 303)
    site: Site = request.app.state.site
    fields = [(name, value if isinstance(value, str) else value.filename) for name, value in form.multi_items()]
    key = digest(repr((request.url.path, fields)))
    if key not in site.sent:
        site.sent[key] = asyncio.ensure_future(act())
        if len(site.sent) > _FORMS_REMEMBERED:
            del site.sent[next(iter(site.sent))]
    try:
        return RedirectResponse(await asyncio.shield(site.sent[key]), 303)
    except Exception:
        site.sent.pop(key, None)
        raise


def back_to(visit: Visit, place: str, **told: object) -> str:
    """The address of the list, page, search and row that `place` names, with what the action has to tell."""
    try:
        parts = urlsplit(place)
    except ValueError:
        parts = urlsplit("")
    kept = {name: value for name, value in parse_qsl(parts.query) if name in ("q", "page")}
    query = urlencode({name: value for name, value in (kept | told).items() if value})
    path = visit.base + (parts.path if parts.path in _LISTS else "")
    return parts._replace(scheme="", netloc="", path=path, query=query).geturl()
