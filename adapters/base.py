"""What the bot needs from a chat platform."""

from collections.abc import AsyncGenerator, AsyncIterator, Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from core.chat.events import ChatEvent
from core.chat.message import Media, Message

# Starts the topic of the comments under one channel post. Any other topic is a forum's.
COMMENTS = "post-"


@dataclass(frozen=True, slots=True)
class Moved:
    """The group goes on under a new id, and its message ids start again."""

    group: str
    new_group: str


@dataclass(frozen=True, slots=True)
class BotAdded:
    group: str
    group_name: str


@dataclass(frozen=True, slots=True)
class BotRemoved:
    group: str


@dataclass(frozen=True, slots=True)
class Private:
    """Text typed in a private chat with the bot, or the `data` of a button pressed under its message `pressed_on`."""

    chat: str
    member: str
    text: str
    language: str = ""
    pressed_on: str | None = None
    # These come with typed text: who typed it, and the id and text of the message that it replies to.
    sender: str = ""
    reply_to: str | None = None
    replied_text: str = ""


@dataclass(frozen=True, slots=True)
class Gap:
    """Messages may have been missed. `history` gives the group's, in pages from the newest back, each oldest first."""

    group: str
    history: Callable[[], AsyncGenerator[Sequence[Message]]]


Event = ChatEvent | Moved | BotAdded | BotRemoved | Private | Gap


@dataclass(frozen=True, slots=True)
class Button:
    label: str
    # At most 64 bytes.
    data: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Outgoing:
    """Plain text that must ping nobody. Backticks mark code, which a platform may show as such."""

    chat: str
    text: str
    topic: str = ""
    reply_to: str | None = None
    buttons: tuple[tuple[Button, ...], ...] = ()
    # A button under the message, where the platform has them. A press arrives as a ThumbedDown.
    dismiss_label: str = ""
    # Makes the member's next message a reply to this one. It cannot go with buttons.
    asks_for_reply: bool = False
    # Sent after the text, where the platform can.
    media: tuple[Media, ...] = ()
    # The pictures that are held, by source, for a platform that does not keep them.
    pictures: Mapping[str, bytes] = field(default_factory=dict, repr=False)


@dataclass(frozen=True, slots=True)
class Finding:
    """One line for `groupfaq doctor` or the health endpoint. A failure's text names the cure."""

    ok: bool
    text: str


class SendFailed(Exception):
    """The message may or may not have arrived, so it is never sent again."""


class Roster(Protocol):
    """Who is in a group at this moment, on a platform with private chats. Such a chat has its member's id."""

    async def current_admins(self, group: str) -> frozenset[str] | None:
        """None where the platform cannot tell now."""
        ...

    async def is_member(self, group: str, member: str) -> bool:
        """False where the platform cannot tell now."""
        ...


class Adapter(Protocol):
    name: str
    state: Finding

    def events(self) -> AsyncIterator[Sequence[Event]]:
        """Batches of events for ever, reconnecting as needed, without the bot's own messages.

        A batch is stored before the next is asked for, so only then may it be confirmed to the platform.
        An empty batch says that the backlog is read; one comes at least every 30 seconds while connected.
        Raises UserError where trying again cannot help, as with a wrong token.
        """
        ...

    async def send(self, message: Outgoing) -> str | None:
        """Send within the platform's rate and size limits. Returns the message's id, where the platform gives one."""
        ...

    async def retract(self, chat: str, message_id: str) -> None:
        """Delete one of the bot's messages and the media that followed it, where the platform can."""
        ...

    async def fetch(self, media: Media, limit_bytes: int) -> bytes | None:
        """A picture from this platform. None for anything else, past the limit, and on any failure."""
        ...

    async def is_admin(self, group: str, member: str) -> bool:
        """Cheap enough to ask for every message; False where the platform cannot be reached."""
        ...

    async def check(self) -> list[Finding]:
        """Try the settings and list the account's groups, without sending or consuming anything."""
        ...
