"""A chat message, the same for every platform and file."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

# Above every platform's own limit. A longer message is a turn without text.
MAX_TEXT_LENGTH = 20_000


class Kind(StrEnum):
    TEXT = "text"
    PHOTO = "photo"
    VOICE = "voice"
    VIDEO = "video"
    STICKER = "sticker"
    FILE = "file"
    LOCATION = "location"
    OTHER = "other"
    SERVICE = "service"


_PLACEHOLDER_NAMES = {
    Kind.PHOTO: "图片 圖片 照片 photo image picture",
    Kind.VOICE: "语音 語音 voice audio",
    Kind.VIDEO: "视频 視頻 影片 video",
    Kind.STICKER: "表情 动画表情 動畫表情 表情包 贴图 貼圖 sticker gif",
    Kind.FILE: "文件 檔案 file",
    Kind.LOCATION: "位置 location",
    Kind.OTHER: "名片 红包 紅包 微信红包 转账 小程序 链接 連結 聊天记录 contact poll",
}
_PLACEHOLDERS = {f"[{name}]": kind for kind, names in _PLACEHOLDER_NAMES.items() for name in names.split()}


def placeholder_kind(text: str) -> Kind | None:
    """The kind that a bare `[图片]` or `[sticker]` stands for."""
    return _PLACEHOLDERS.get(text.strip().lower())


def mend_text(record: object, *fields: str) -> None:
    """Half of an emoji, as a cut in UTF-16 leaves it, can be neither tokenized nor stored."""
    for name in fields:
        object.__setattr__(record, name, getattr(record, name).encode("utf-8", "replace").decode("utf-8"))


@dataclass(frozen=True, slots=True)
class Mention:
    """A member whom the platform marks as named. `text` is the name with its "@", if the message's text holds it."""

    text: str
    member: str = ""

    def __post_init__(self) -> None:
        mend_text(self, "text", "member")


@dataclass(frozen=True, slots=True)
class Quote:
    """A quoted message that is known by its words alone, as in WeChat. The text may be cut short."""

    sender: str
    text: str

    def __post_init__(self) -> None:
        mend_text(self, "sender", "text")


@dataclass(frozen=True, slots=True)
class Media:
    """A picture, file or place. `source` is what its platform needs to fetch it or to send it again."""

    kind: Kind
    source: str = ""

    def __post_init__(self) -> None:
        mend_text(self, "source")


@dataclass(frozen=True, slots=True, kw_only=True)
class Message:
    """`text` leaves out anything quoted; code stands in backticks, and a hidden link as `label (url)`."""

    group: str
    id: str
    time: datetime
    sender: str
    text: str = ""
    sender_id: str = ""
    group_name: str = ""
    topic: str = ""
    kind: Kind = Kind.TEXT
    media: tuple[Media, ...] = ()
    reply_to: str | None = None
    quote: Quote | None = None
    mentions: tuple[Mention, ...] = ()
    link: str = ""
    from_bot: bool = False
    from_admin: bool = False
    # Names this bot. That mention is in neither `text` nor `mentions`.
    to_bot: bool = False
    # When it reached the bot; a log has no such time.
    received: datetime | None = None
    # Read from the platform's history after a gap. It is learned from and never replied to.
    missed: bool = False
    # For a command only, which is no turn and so is never kept: the message that it replies to, if it came whole.
    replied: "Message | None" = None
    # The number of the import that brought it; empty for live chat.
    source: str = ""
    # Pasted without a date, so that `time` differs from one paste to the next.
    time_guessed: bool = False

    def __post_init__(self) -> None:
        mend_text(self, "text", "sender", "sender_id", "group_name")

    @property
    def member(self) -> str:
        """Who wrote it: the platform's id, or the name in a log without ids."""
        return self.sender_id or self.sender
