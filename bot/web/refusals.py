"""Saying why a request was refused, in the visitor's language, and handing back what they typed."""

from contextlib import suppress

from fastapi import Request, Response
from fastapi.responses import JSONResponse
from starlette.datastructures import FormData
from starlette.exceptions import HTTPException

from adapters.history import FileError
from bot.web.forms import read_form, typed
from bot.web.pages import language_for, render
from bot.wording import phrases, say
from core.chat.message import MAX_TEXT_LENGTH
from core.chat.text import Language
from core.errors import UserError
from core.learning.curation import BadLength, Outdated
from core.learning.sync import NoRows, OtherGroup, Repeated
from core.store.database import StoreUnavailable

_TYPED = ("question", "answer", "wordings", "pasted")
_KEYS: dict[type[Exception], str] = {
    Outdated: "409",
    StoreUnavailable: "503",
    BadLength: "length",
    OtherGroup: "other_group",
    Repeated: "repeated",
    NoRows: "no_rows",
}


async def explain(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        if error.status_code == 404 and request.method == "POST" and not request.url.path.endswith("/import"):
            with suppress(HTTPException):
                await read_form(request)
        return refusal(request, error.status_code)
    if not isinstance(error, UserError):
        return refusal(request, 400)
    status = 409 if isinstance(error, Outdated) else 503 if isinstance(error, StoreUnavailable) else 400
    return refusal(request, status, reason(error, language_for(request)))


def reason(error: Exception, language: Language) -> str:
    if key := _KEYS.get(type(error)):
        return say(language, f"error.{key}", limit=MAX_TEXT_LENGTH, **vars(error))
    if isinstance(error, FileError):
        return error.text(language)
    return str(error) if isinstance(error, UserError) else say(language, "error.500")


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
