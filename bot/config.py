"""Settings, from config.yaml and from GROUPFAQ_ variables, which win."""

import os
import re
from datetime import timedelta, tzinfo
from pathlib import Path
from typing import Any, Literal

import platformdirs
import yaml
from pydantic import BaseModel, Field, ValidationError, field_validator
from pydantic_settings import BaseSettings, PydanticBaseSettingsSource, SettingsConfigDict

from adapters.settings import LlmSettings, OneBotSettings, Section, TelegramSettings, WeChatSettings, require_url
from core.errors import UserError
from core.group import Mode
from core.group.zones import zone_named
from core.loading import ModelSettings
from core.pipeline import Rules

DEFAULT_FILE = Path("config.yaml")
_PREFIX = "GROUPFAQ_"
_PATH_KEYS = ("data_dir", "ca_file", "encoder", "verifier", "weights")


class WindowSettings(Section):
    size: int = Field(10, ge=1, le=50)
    settle_seconds: float = Field(600, gt=0, le=86_400)


class HintSettings(Section):
    after_seconds: float = Field(120, gt=0, le=86_400)


class WebSettings(Section):
    host: str = Field("127.0.0.1", min_length=1)
    port: int = Field(8321, ge=0, lt=2**16)
    public_url: str = ""

    @field_validator("public_url")
    @classmethod
    def _is_http(cls, url: str) -> str:
        if url:
            require_url(url, ("http", "https"), "https://faq.example.org")
        return url.rstrip("/")

    @property
    def base_url(self) -> str:
        host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(self.host, self.host)
        return self.public_url or f"http://{f'[{host}]' if ':' in host else host}:{self.port}"


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix=_PREFIX, env_nested_delimiter="__", env_ignore_empty=True, enable_decoding=False, extra="forbid"
    )

    data_dir: Path = Field(default_factory=lambda: platformdirs.user_data_path("groupfaq", appauthor=False))
    mode: Mode = Mode.AUTO
    timezone: str = ""
    log_level: Literal["debug", "info", "warning"] = "info"
    window: WindowSettings = WindowSettings()
    hints: HintSettings = HintSettings()
    blocked_words: tuple[str, ...] = ()
    telegram: TelegramSettings = TelegramSettings()
    wechat: WeChatSettings = WeChatSettings()
    onebot: OneBotSettings = OneBotSettings()
    web: WebSettings = WebSettings()
    llm: LlmSettings = LlmSettings()
    models: ModelSettings = ModelSettings()

    @field_validator("timezone")
    @classmethod
    def _is_a_zone(cls, name: str) -> str:
        try:
            return name and zone_named(name).key
        except UserError as error:
            raise ValueError(str(error).rstrip(".")) from None

    @field_validator("blocked_words", mode="before")
    @classmethod
    def _as_words(cls, words: object) -> object:
        """A variable holds `one, two words` or `["one", "two words"]`."""
        listed = words if isinstance(words, list | tuple) else re.split(r"[,，;；、\n]", str(words).strip("[]"))
        return tuple(filter(None, (str(word).strip(" \"'") for word in listed)))

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: PydanticBaseSettingsSource,
        env_settings: PydanticBaseSettingsSource,
        dotenv_settings: PydanticBaseSettingsSource,
        file_secret_settings: PydanticBaseSettingsSource,
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        return env_settings, init_settings

    @property
    def database(self) -> Path:
        return self.data_dir.expanduser() / "groupfaq.db"

    @property
    def zone(self) -> tzinfo | None:
        return zone_named(self.timezone) if self.timezone else None

    def rules(self, importing: bool = False) -> Rules:
        settle, hint_after = (timedelta(seconds=s) for s in (self.window.settle_seconds, self.hints.after_seconds))
        return Rules(self.window.size, settle, self.mode, importing, hint_after, self.blocked_words)


def load_settings(file: Path | None = None) -> Settings:
    _refuse_unknown_variables()
    if file is None and DEFAULT_FILE.exists():
        file = DEFAULT_FILE
    try:
        return Settings(**(_read(file) if file else {}))
    except ValidationError as invalid:
        error = invalid.errors()[0]
        key = ".".join(map(str, error["loc"]))
        if error["type"] == "extra_forbidden":
            raise UserError(f"There is no setting {key}. Check its spelling and its indentation.") from None
        raise UserError(f"Setting {key}: {error['msg'].removeprefix('Value error, ')}.") from None


def _refuse_unknown_variables() -> None:
    for name in os.environ:
        key = name.upper().removeprefix(_PREFIX).partition("__")[0].lower()
        if name.upper().startswith(_PREFIX) and key not in Settings.model_fields:
            raise UserError(f"There is no setting {name}. Two underscores follow a section: {_PREFIX}TELEGRAM__TOKEN.")


def _read(file: Path) -> dict[str, Any]:
    """No complaint quotes the file, which holds tokens."""
    try:
        document = yaml.safe_load(content := file.read_bytes()) or {}
    except OSError as error:
        raise UserError(f"Cannot read {file}: {error.strerror}.") from None
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise UserError(
            f"{file}, line {line}: not valid YAML. Indent with spaces, and quote values with \\ or @."
        ) from None
    except (yaml.YAMLError, ValueError, RecursionError):
        raise UserError(f"{file} is not readable as YAML. Save it as UTF-8.") from None
    if not isinstance(document, dict):
        raise UserError(f"{file} must hold lines of `key: value`, with a space after the colon.")
    _refuse_repeated_keys(yaml.compose(content, yaml.SafeLoader), file)
    settings = _tidied(document, file.parent)
    if unknown := settings.keys() - Settings.model_fields:
        raise UserError(f"There is no setting {min(unknown)}. Check its spelling and its indentation.")
    for key, value in settings.items():
        if isinstance(Settings.model_fields[key].default, BaseModel) and not isinstance(value, dict):
            raise UserError(f"Setting {key}: must hold further keys, indented below it.")
    return {key: _tidied(value, file.parent) if isinstance(value, dict) else value for key, value in settings.items()}


def _refuse_repeated_keys(node: yaml.Node | None, file: Path, depth: int = 2) -> None:
    """YAML keeps the last, so a second `telegram:` would silently drop the first one's list of groups."""
    seen = set()
    for key, value in node.value if depth and isinstance(node, yaml.MappingNode) else ():
        if (name := str(key.value).lower()) in seen:
            raise UserError(f"{file}, line {key.start_mark.line + 1}: {name} is set twice. Keep one.")
        seen.add(name)
        _refuse_repeated_keys(value, file, depth - 1)


def _tidied(section: dict[Any, Any], folder: Path) -> dict[str, Any]:
    """A key without a value is unset, and a path is relative to the file."""
    return {
        str(key).lower(): folder / Path(value).expanduser() if key in _PATH_KEYS and isinstance(value, str) else value
        for key, value in section.items()
        if value not in (None, "")
    }
