"""Members' text as HTML in which nothing that they wrote is markup."""

import re
from collections.abc import Iterator
from typing import Literal

from markupsafe import Markup, escape

Part = Literal["text", "block", "code", "link"]

_TOKEN = re.compile(
    r"```(?P<block>.+?)```|`(?P<code>[^`\n]+)`|(?P<link>https?://[A-Za-z0-9][A-Za-z0-9._~:/?#@!$&'()*+,;=%-]*)",
    re.DOTALL,
)
_LANGUAGE_LINE = re.compile(r"\A(?:[a-z][a-z0-9+#-]{0,15})?\n(?=.)", re.DOTALL)
_HTML: dict[Part, Markup] = {
    "block": Markup("<pre><code>{0}</code></pre>"),
    "code": Markup("<code>{0}</code>"),
    "link": Markup('<a href="{0}" rel="nofollow noopener noreferrer ugc" target="_blank">{0}</a>'),
}


def rich_text(text: str) -> Markup:
    """Code and http(s) links are marked up. Line breaks stay, for a container with `white-space: pre-wrap`."""
    return Markup().join(escape(piece) if part == "text" else _HTML[part].format(piece) for part, piece in parts(text))


def parts(text: str) -> Iterator[tuple[Part, str]]:
    """The text cut into plain text, code blocks, inline code and links."""
    position = 0
    for token in _TOKEN.finditer(text):
        before = text[position : token.start()]
        position = token.end()
        if token["block"]:
            # A block has a line to itself already.
            yield "text", before.removesuffix("\n")
            yield "block", _LANGUAGE_LINE.sub("", token["block"]).strip("\n")
            position += text.startswith("\n", position)
        elif token["code"]:
            yield "text", before
            yield "code", token["code"]
        else:
            address = _without_trailing_punctuation(token["link"])
            yield "text", before
            yield "link", address
            position = token.start() + len(address)
    yield "text", text[position:]


def _without_trailing_punctuation(address: str) -> str:
    """The bracket that closes `label (url)` is no part of the address; one that the address opened is."""
    depth = 0
    for index, character in enumerate(address):
        depth += (character == "(") - (character == ")")
        if depth < 0:
            address = address[:index]
            break
    return address.rstrip(".,;:!?'*(")
