"""Saying why a request was refused, in the visitor's language, and handing back what they typed."""

from contextlib import suppress

from fastapi import Request, Response
from fastapi.responses import JSONResponse
from starlette.datastructures import FormData
from starlette.exceptions import HTTPException

from bot.web.forms import read_form, typed
from bot.web.pages import language_for, render
from bot.wording import phrases, say
from core.chat.message import MAX_TEXT_LENGTH
from core.errors import UserError
from core.learning.curation import BadLength, Outdated
from core.store.database import StoreUnavailable

_TYPED = ("question", "answer", "wordings", "pasted")


async def explain(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        if error.status_code == 404 and request.method == "POST" and not request.url.path.endswith("/import"):
            with suppress(HTTPException):
                await read_form(request)
        return refusal(request, error.status_code)
    if isinstance(error, Outdated | StoreUnavailable):
        return refusal(request, 409 if isinstance(error, Outdated) else 503)
    if isinstance(error, BadLength):
        return refusal(request, 400, say(language_for(request), "error.length", limit=MAX_TEXT_LENGTH))
    return refusal(request, 400, str(error) if isinstance(error, UserError) else "")


def refusal(request: Request, status: int, text: str = "") -> Response:
    key = f"error.{status}" if f"error.{status}" in phrases("en") else "error.400"
    text = text or say(language_for(request), key)
    if request.url.path.startswith("/api/"):
        return JSONResponse({"detail": text}, status)
    form: FormData = getattr(request.state, "form", FormData())
    kept = {name: typed(form, name) for name in _TYPED if name in form}
    hidden = {name: typed(form, name) for name in form if name not in (*_TYPED, "form_token")}
    # Only where the link was good.
    token = getattr(request.state, "form_token", "")
    base = f"/admin/{request.path_params['token']}" if token or status == 409 else ""
    return render(request, "message", status, text=text, kept=kept, hidden=hidden, form_token=token, base=base)
