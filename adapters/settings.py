"""Each platform's section of config.yaml."""

from pathlib import Path

from pydantic import BaseModel, ConfigDict, SecretStr


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True, hide_input_in_errors=True)


class PlatformSettings(Section):
    token: SecretStr = SecretStr("")
    groups: list[str] = []
    # Members who count as admins of every group served, besides the platform's own.
    admins: list[str] = []


class TelegramSettings(PlatformSettings):
    base_url: str = "https://api.telegram.org/bot"
    proxy: SecretStr = SecretStr("")


class WeChatSettings(PlatformSettings):
    endpoint: str = ""
    # Unset: on, except on loopback.
    tls: bool | None = None
    ca_file: Path | None = None


class OneBotSettings(PlatformSettings):
    url: str = ""
