"""The tables of WeChat's exporters. They differ in their columns' names."""

from collections import Counter
from collections.abc import Iterator

from adapters.history import records
from adapters.history.cells import is_damaged
from adapters.history.content import DAMAGED_CELLS, PRIVATE_CHAT, PRIVATE_CHATS, SERVICE_MESSAGES, with_wechat_text
from adapters.history.tables import Row, Table
from adapters.history.times import Times
from core.chat.message import Kind, Message, placeholder_kind

_TIME = ("createtime", "time", "时间", "strtime")
_TEXT = ("strcontent", "content", "内容")
_SENDER = ("sender", "发送人")
# Not the remark, which is the exporting member's private note on a contact.
_NAME = ("sendername", "nickname", "昵称", *_SENDER)
_CHAT = ("talker", "talkerid")
_KINDS = {
    **dict.fromkeys(("", "1", "文本", "text", "引用", "引用消息", "引用回复"), Kind.TEXT),
    **dict.fromkeys(("10000", "10002", "系统", "系统消息", "系统通知", "撤回消息", "拍一拍"), Kind.SERVICE),
    "3": Kind.PHOTO,
    "34": Kind.VOICE,
    "43": Kind.VIDEO,
    "47": Kind.STICKER,
}
_QUOTING_REPLY = ("49", "57")
_GROUP_ENDING = "@chatroom"
_MORE_THAN_PRIVATE = 3


def is_header(columns: list[str]) -> bool:
    return all(set(columns) & set(names) for names in (_TIME, _TEXT, _NAME))


def read(table: Table, skipped: Counter[str]) -> Iterator[Message]:
    groups = _groups(table, skipped)
    # An exporter's text time is in its own zone and its number in none, but a spreadsheet may round the number.
    times = Times(lambda: (row.get(column, "") for _, row in table.rows() for column in _TIME))
    for place, row in table.rows():
        with table.source.at(place):
            chat, kind = records.name(row, *_CHAT), _kind(row)
            if chat not in groups:
                continue
            if kind is Kind.SERVICE:
                skipped[SERVICE_MESSAGES] += 1
                continue
            message = Message(
                group=groups[chat],
                group_name=records.name(row, "talkername"),
                id="",
                time=times.read(next((row[c] for c in _TIME if row.get(c, "").strip() and not is_damaged(row[c])), "")),
                sender=records.name(row, *_NAME) or "群友",
                sender_id=records.name(row, *_SENDER),
                kind=kind,
            )
        text = next((row[column] for column in _TEXT if column in row), "") if kind is Kind.TEXT else ""
        skipped[DAMAGED_CELLS] += is_damaged(text)
        yield message if is_damaged(text) or text.startswith(("<msg", "<?xml")) else with_wechat_text(message, text)


def _groups(table: Table, skipped: Counter[str]) -> dict[str, str]:
    """The group id of each chat that is a group: it has a group's id, or no id of its own and three senders."""
    senders: dict[str, set[str]] = {}
    has_text = False
    for place, row in table.rows():
        has_text = has_text or any(row.get(column, "").strip() for column in _TEXT)
        with table.source.at(place):
            seen = senders.setdefault(records.name(row, *_CHAT), set())
            if len(seen) < _MORE_THAN_PRIVATE and _kind(row) is not Kind.SERVICE:
                seen.update(filter(None, [records.name(row, *_SENDER, *_NAME)]))
    if senders and not has_text:
        raise table.source.error("its content column is empty")
    named = [chat for chat in senders if chat.endswith(_GROUP_ENDING)]
    unnamed = [chat for chat in senders.keys() - named if len(senders[chat]) >= _MORE_THAN_PRIVATE]
    if senders and not (named or unnamed):
        raise table.source.error(f"{PRIVATE_CHAT}: it has no group id, and fewer than three senders")
    skipped[PRIVATE_CHATS] = len(senders) - len(named) - len(unnamed)
    stem = table.source.stem
    return {chat: chat for chat in named} | {chat: f"{stem}-{chat}" if len(unnamed) > 1 else stem for chat in unnamed}


def _kind(row: Row) -> Kind:
    word = records.code(row, "type", "类型")
    if (word, records.code(row, "subtype")) == _QUOTING_REPLY:
        return Kind.TEXT
    return _KINDS.get(word) or placeholder_kind(f"[{word}]") or Kind.OTHER
