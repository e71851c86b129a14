"""Each platform's section of config.yaml, and the LLM's."""

import ipaddress
import re
from pathlib import Path
from typing import Annotated, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, SecretStr, field_validator, model_validator


def is_loopback(host: str | None) -> bool:
    try:
        return ipaddress.ip_address(host or "").is_loopback
    except ValueError:
        return host == "localhost"


def require_url(url: str, schemes: tuple[str, ...], example: str) -> None:
    """The complaint never repeats the URL, which may hold a password."""
    try:
        parts = urlsplit(url)
        usable = parts.scheme in schemes and bool(parts.hostname) and parts.port != 0
    except ValueError:
        usable = False
    if not usable:
        raise ValueError(f"must look like {example}")


def host_and_port(address: str) -> tuple[str, int]:
    host, _, port = address.rpartition(":")
    return host.strip("[]"), int(port)


def _require_address(address: str, example: str) -> str:
    host, _, port = address.rpartition(":")
    if address and not (host.strip("[]") and "/" not in host and port.isdecimal() and 0 < int(port) < 2**16):
        raise ValueError(f"must look like {example}")
    return address


def _fit_for_a_header(token: SecretStr) -> SecretStr:
    text = token.get_secret_value().strip()
    if not all("!" <= character <= "~" for character in text):
        raise ValueError("may hold only ASCII letters, digits and punctuation; copy it again")
    return SecretStr(text)


Token = Annotated[SecretStr, AfterValidator(_fit_for_a_header)]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True, hide_input_in_errors=True)


class PlatformSettings(Section):
    token: Token = SecretStr("")
    groups: list[str] = []
    # Members who count as admins of every group served, besides the platform's own.
    admins: list[str] = []

    @field_validator("groups", "admins", mode="before")
    @classmethod
    def _as_list(cls, ids: object) -> object:
        """A variable holds `1,2` or `["1", "2"]`, and one id may stand alone."""
        return re.findall(r"[^\s,，;\[\]\"']+", str(ids)) if isinstance(ids, str | int) else ids


class TelegramSettings(PlatformSettings):
    base_url: str = "https://api.telegram.org/bot"
    proxy: SecretStr = SecretStr("")

    @field_validator("base_url")
    @classmethod
    def _is_http(cls, url: str) -> str:
        require_url(url, ("http", "https"), "https://api.telegram.org/bot")
        return url

    @field_validator("proxy")
    @classmethod
    def _is_proxy(cls, proxy: SecretStr) -> SecretStr:
        if url := proxy.get_secret_value():
            require_url(url, ("http", "https", "socks5", "socks5h"), "socks5://host:1080 or http://host:7890")
        return proxy


class WeChatSettings(PlatformSettings):
    endpoint: str = ""
    # Unset: on, but on loopback without a CA file, whatever the service speaks.
    tls: bool | None = None
    ca_file: Path | None = None
    # The name in the certificate, where it is not the endpoint's host.
    server_name: str = ""

    @field_validator("endpoint")
    @classmethod
    def _is_host_and_port(cls, endpoint: str) -> str:
        return _require_address(endpoint, "127.0.0.1:8788")


class OneBotSettings(PlatformSettings):
    url: str = ""
    # In place of `url`: where the program's reverse WebSocket connects to.
    listen: str = ""

    @field_validator("listen")
    @classmethod
    def _is_host_and_port(cls, address: str) -> str:
        return _require_address(address, "127.0.0.1:8080")

    @field_validator("url")
    @classmethod
    def _is_websocket(cls, url: str) -> str:
        if url:
            require_url(url, ("ws", "wss"), "ws://127.0.0.1:3001")
        if "access_token=" in url or "@" in url:
            raise ValueError("must hold no token or password; set onebot.token")
        return url


class LlmSettings(Section):
    base_url: str = ""
    model: str = ""
    api_key: Token = SecretStr("")
    daily_limit: int = Field(200, ge=0, le=10**9)
    timeout_seconds: float = Field(10, gt=0, le=120)

    @field_validator("base_url")
    @classmethod
    def _is_http(cls, url: str) -> str:
        if url:
            require_url(url, ("http", "https"), "http://127.0.0.1:11434/v1")
        if "?" in url or "@" in urlsplit(url).netloc:
            raise ValueError("must hold no key or password; set llm.api_key")
        return url.strip().rstrip("/").removesuffix("/chat/completions")

    @model_validator(mode="after")
    def _names_a_model(self) -> Self:
        if self.base_url and not self.model:
            raise ValueError("llm.base_url needs llm.model beside it")
        return self
