"""What a message says, and an id made from that."""

import hashlib
import unicodedata
from dataclasses import replace

from adapters.wechat_quotes import split_quote
from core.chat.message import Kind, Message, placeholder_kind

SERVICE_MESSAGES = "service messages"
PRIVATE_CHATS = "private chats"
DAMAGED_CELLS = "cells that a spreadsheet damaged"

PRIVATE_CHAT = "this is a private chat, which is never imported"


def with_text(message: Message, text: str) -> Message:
    """A bare `[图片]` is a message of that kind, with no text."""
    if kind := placeholder_kind(text):
        return replace(message, kind=kind if message.kind is Kind.TEXT else message.kind)
    return replace(message, text=text.strip())


def with_wechat_text(message: Message, text: str) -> Message:
    quote, words = split_quote(text.strip())
    return with_text(replace(message, quote=quote), words)


def letters(text: str) -> str:
    """What survives a spreadsheet, which changes spaces and quotation marks and turns emoji into "?"."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", text))).casefold()


def content_id(*parts: str) -> str:
    return hashlib.blake2b("\n".join(parts).encode(), digest_size=8).hexdigest()
