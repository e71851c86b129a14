"""What a message says, and an id made from that."""

import hashlib
import re
from dataclasses import replace

from adapters.wechat_quotes import split_exported_quote, trimmed
from core.chat.message import MAX_TEXT_LENGTH, Kind, Mention, Message, placeholder_kind

SERVICE_MESSAGES = "service messages"
RECALLED_MESSAGES = "recalled messages"
PRIVATE_CHATS = "private chats"
DAMAGED_CELLS = "cells that a spreadsheet damaged"

_LABELS = {
    **dict.fromkeys(("gif表情", "商城表情", "超级表情", "giphy动图", "face", "market_face"), Kind.STICKER),
    **dict.fromkeys(("音频", "语音转文字"), Kind.VOICE),
    **dict.fromkeys(
        ("分享", "音乐", "视频号", "视频号直播", "语音通话", "视频通话", "红包封面", "转账收款"), Kind.OTHER
    ),
    **dict.fromkeys(("json", "markdown", "卡片", "长", "空", "无文本内容", "其他"), Kind.OTHER),
}
# Below these come other people's messages.
_BUNDLES = ("合并转发", "转发", "转发的聊天记录", "聊天记录", "笔记")
# `[图片:a.jpg]`, `[表情14]`, `[位置|北门]`, `[语音消息]`, `![图片](http://127.0.0.1/…)`.
_TAG = re.compile(
    r"!?\[(?P<label>[^\s\[\]:：|0-9]{1,12}+)(?P<detail>[0-9]{1,6}|[:：|](?:[^\[\]\n]|\[[^\[\]\n]{0,50}+\]){0,300}+)?\]"
    r"(?:\((?P<url>(?:https?://|\.{0,2}/|[a-z]{1,12}/)[^\s()]{0,2000}+|)\))?"
)
# What an exporter writes in place of a picture that it saved.
_SAVED_FILE = re.compile(r"(?:(?:\.\./)++|media/[^\s/]++/|(?!file))(image|video|voice|emoji|file)s?/\S+\.\w{2,5}")
_RAW_XML = ("<msg", "<?xml", "<sysmsg")
# WeChat closes a mention with U+2005, since a name can hold spaces.
_MENTION = re.compile(r"@[^@\n\u2005]{1,32}+(?=\u2005)")


def with_text(message: Message, text: str) -> Message:
    """A bare `[图片]` is a message of that kind, with no text."""
    if kind := placeholder_kind(text):
        return replace(message, kind=kind if message.kind is Kind.TEXT else message.kind)
    return replace(message, text=text.strip())


def with_exported_text(message: Message, text: str) -> Message:
    """Takes out what the exporters of WeChat and QQ add to a member's words: the quote, and the marks of media."""
    quote, words = split_exported_quote(trimmed(text))
    if quote:
        # The quoted message is kept without its marks too.
        message = replace(message, quote=replace(quote, text=_without_tags(quote.text)[1]), kind=Kind.TEXT)
    if message.kind is not Kind.TEXT or words.startswith(_RAW_XML):
        return message
    known = {mention.text for mention in message.mentions}
    mentions = [Mention(name) for name in _MENTION.findall(words[:MAX_TEXT_LENGTH]) if name not in known]
    kind, words = _without_tags(words)
    if mentions or kind is not Kind.TEXT:
        message = replace(message, kind=kind, mentions=(*message.mentions, *mentions))
    return with_text(message, words)


def label_kind(label: str) -> Kind | None:
    """The kind that an exporter calls `图片`, `图片消息` or `image`."""
    label = label.casefold().removesuffix("消息")
    return Kind.OTHER if label in _BUNDLES else _LABELS.get(label) or placeholder_kind(f"[{label}]")


def _without_tags(text: str) -> tuple[Kind, str]:
    if len(text) > MAX_TEXT_LENGTH:
        return Kind.TEXT, text
    if saved := _SAVED_FILE.fullmatch(text):
        return label_kind(saved[1]) or Kind.STICKER, ""
    first = _TAG.match(text)
    if first and first["label"].removesuffix("消息") in _BUNDLES and (first.end() == len(text) or "\n" in text):
        return Kind.OTHER, ""
    kinds: list[Kind] = []

    def untagged(tag: re.Match[str]) -> str:
        kind = label_kind(tag["label"])
        if tag["label"] in ("链接", "音乐") and tag["url"] and tag["detail"]:
            return f"{tag['detail'][1:].strip()} ({tag['url']})"
        # Within a sentence, a bare `[图片]` is how QQ shows a picture's place.
        if not kind or not (tag["detail"] or tag["url"] or tag[0] == text or tag["label"].endswith("消息")):
            return tag[0]
        kinds.append(kind)
        return ""

    words = _TAG.sub(untagged, text).strip()
    return next((kind for kind in kinds if kind is not Kind.STICKER or not words), Kind.TEXT), words


def content_id(*parts: str) -> str:
    return hashlib.blake2b("\n".join(parts).encode(), digest_size=8).hexdigest()
