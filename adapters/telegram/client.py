"""The library's HTTP clients, set up for polling and for sending."""

import re
from http import HTTPStatus
from typing import Any
from urllib.parse import urlsplit

import httpx
from telegram import Update
from telegram.error import NetworkError, RetryAfter
from telegram.request import HTTPXRequest

from adapters.connection import skipping_unreadable
from adapters.settings import TelegramSettings, is_loopback

_TIMEOUT_SECONDS = 10
_WELL_FORMED_TOKEN = re.compile(r"\d+:[\w-]+/")


class _Request(HTTPXRequest):
    """The library takes every 401 and 404 for a wrong token. Telegram's 404 means one only if it is malformed."""

    async def do_request(self, url: str, *args: Any, **kwargs: Any) -> tuple[int, bytes]:
        status, payload = await super().do_request(url, *args, **kwargs)
        if status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.NOT_FOUND):
            blames_token = status == HTTPStatus.UNAUTHORIZED or not _WELL_FORMED_TOKEN.search(url.rpartition("/bot")[2])
            if not (blames_token and b'"error_code"' in payload):
                raise NetworkError(f"HTTP {status}")
        return status, payload


class _UpdatesRequest(_Request):
    """The library fails a whole batch for one update that it cannot read, and Telegram would resend it for a day."""

    @staticmethod
    def parse_json_payload(payload: bytes) -> dict[str, Any]:
        answer = HTTPXRequest.parse_json_payload(payload)
        if isinstance(updates := answer.get("result"), list):
            answer["result"] = [_readable(update) for update in updates]
        return answer


def _readable(update: dict[str, Any]) -> dict[str, Any]:
    with skipping_unreadable("telegram"):
        Update.de_json(update)
        return update
    return {"update_id": update["update_id"]}


def polling_client(settings: TelegramSettings) -> HTTPXRequest:
    return _client(_UpdatesRequest, settings, httpx.Limits())


def calling_client(settings: TelegramSettings) -> HTTPXRequest:
    """It keeps no connection open: one that has gone stale would leave a send in doubt."""
    return _client(_Request, settings, httpx.Limits(max_connections=64, max_keepalive_connections=0))


def _client(kind: type[HTTPXRequest], settings: TelegramSettings, limits: httpx.Limits) -> HTTPXRequest:
    return kind(
        proxy=settings.proxy.get_secret_value() or None,
        connect_timeout=_TIMEOUT_SECONDS,
        read_timeout=_TIMEOUT_SECONDS,
        pool_timeout=_TIMEOUT_SECONDS,
        httpx_kwargs={"limits": limits, "trust_env": not is_loopback(urlsplit(settings.base_url).hostname)},
    )


def file_url(settings: TelegramSettings) -> str:
    """Left to itself, the library would take the token to Telegram's own host."""
    return settings.base_url.removesuffix("bot") + "file/bot"


def secrets(settings: TelegramSettings) -> list[str]:
    """A token's part before the colon is the bot's public id."""
    token = settings.token.get_secret_value()
    proxy, base_url = httpx.URL(settings.proxy.get_secret_value()), httpx.URL(settings.base_url)
    return [token.rpartition(":")[2], proxy.password, proxy.userinfo.decode(), base_url.password]


def seconds_to_wait(error: RetryAfter) -> float:
    wait = error.retry_after
    return wait if isinstance(wait, int | float) else wait.total_seconds()
