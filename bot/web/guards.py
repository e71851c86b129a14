"""What holds for every request: limits of size and rate, and headers that keep a page private."""

from collections.abc import Awaitable, Callable

from fastapi import Request, Response

from bot.rates import RateLimit
from bot.web.refusals import refusal
from bot.web.site import client_of
from core.guarded import log_failure

REQUESTS_A_MINUTE = 600
MAX_FORM_BYTES = 2**20
MAX_UPLOAD_BYTES = 200 * 2**20

_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "Referrer-Policy": "no-referrer",
    "X-Robots-Tag": "noindex, nofollow",
    "X-Content-Type-Options": "nosniff",
}


class Guard:
    def __init__(self) -> None:
        self._rate = RateLimit(REQUESTS_A_MINUTE, 60)

    async def __call__(self, request: Request, call_next: Callable[[Request], Awaitable[Response]]) -> Response:
        if status := self._objection(request):
            response = refusal(request, status)
        else:
            try:
                response = await call_next(request)
            except Exception as error:
                log_failure("A web request failed", error)
                response = refusal(request, 500)
        response.headers.update(_HEADERS)
        response.headers["Cache-Control"] = "no-cache" if request.url.path.startswith("/static/") else "no-store"
        return response

    def _objection(self, request: Request) -> int | None:
        if not self._rate.allows(client_of(request)):
            return 429
        if "transfer-encoding" in request.headers:
            return 411
        limit = MAX_UPLOAD_BYTES if request.url.path.endswith("/import") else MAX_FORM_BYTES
        return 413 if int(request.headers.get("content-length", 0)) > limit else None
