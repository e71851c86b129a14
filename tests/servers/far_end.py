"""What the three platforms' test servers share. They run beside the test, so a bot in any process can use them."""

import asyncio
import socket
import time
from dataclasses import dataclass, field

# Only a failing test waits this long.
PATIENCE_SECONDS = 60


@dataclass
class Sent:
    """A message from the bot. `pings` are those whom the platform would notify, besides the one replied to."""

    chat: str
    id: str
    text: str
    reply_to: str | None = None
    topic: str = ""
    pings: list[str] = field(default_factory=list)
    raw: dict = field(default_factory=dict, repr=False)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_until(condition):
    """The condition's first true value."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)
    return value


async def until(condition):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        await asyncio.sleep(0.01)
    return value


class FarEnd:
    """A context manager. Members are named by their nicknames, and groups and messages by their ids, as strings."""

    def __init__(self):
        self.sent: list[Sent] = []
        self.deleted: list[str] = []

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()

    def sent_with(self, words, chat=None):
        return [sent for sent in self.sent if words in sent.text and chat in (None, sent.chat)]

    def wait_for(self, words, chat=None):
        """The bot's first message that holds these words."""
        return wait_until(lambda: self.sent_with(words, chat))[0]
