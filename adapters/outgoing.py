"""Making text safe to send: it pings nobody and fits, and code and links stay as they are."""

import re

from core.chat.mentions import CODE

_ZERO_WIDTH_SPACE = "\u200b"
# An address, `user@host` and `@scope/package` are there to be copied; any other "@" could ping.
_AT_SIGN = re.compile(
    r"(https?://[!-~]+|(?<=[A-Za-z0-9_])@(?=[A-Za-z0-9])|@(?=[a-z0-9-]{1,64}/[a-z]))|@(?=[^\s\u200b])"
)


def unpinged(prose: str) -> str:
    """WeChat ends a mention with U+2005, so that goes too."""
    return _AT_SIGN.sub(lambda found: found[1] or "@" + _ZERO_WIDTH_SPACE, prose).replace("\u2005", " ")


def utf16_length(text: str) -> int:
    return len(text.encode("utf-16-le", "replace")) // 2


def cut(text: str, limit: int) -> str:
    """At most `limit` UTF-16 units, which is how the platforms count."""
    units = text.encode("utf-16-le", "replace")
    return (
        units.decode("utf-16-le")
        if len(units) <= 2 * limit
        else units[: 2 * limit - 2].decode("utf-16-le", "ignore") + "…"
    )


def plain(text: str, limit: int) -> str:
    """For a platform without formatting, where code keeps its backticks."""
    parts = (part.replace("\u2005", " ") if n % 2 else unpinged(part) for n, part in enumerate(CODE.split(text)))
    return cut("".join(parts), limit)
