"""qq-chat-exporter's text, turned into the records of its JSON."""

import re
from collections.abc import Iterator

from adapters.history.blocks import Line, blocks
from adapters.history.faults import Place
from adapters.history.records import Record
from adapters.history.source import Source
from adapters.history.times import DATE

TITLE = re.compile(r"^\[QQChatExporter|^ *+QQ聊天记录导出文件", re.MULTILINE)
_ABOUT = re.compile(r"^聊天(名称|类型)[:：](.*)$", re.MULTILINE)
_SENDER = re.compile(r"(?P<name>.{1,200})[:：]")
_TIME = re.compile(rf"时间[:：] ?{DATE}")
_FOOTER = re.compile("={20,}")
_BODY = re.compile(r"时间[:：](?P<time>.*+)\s*+(?:类型[:：].*+\s*+)?(?:内容[:：])?")
# These follow a message's words.
_DETAILS = re.compile(r"\n(?:资源: [0-9]++ 个文件|提及: |回复: [^\n]{0,64}? - )")
_MENTIONS = re.compile(r"^提及: (.*)", re.MULTILINE)
_REPLY = re.compile(r"^回复: ([^\n]{0,64}?) - (.*)", re.MULTILINE | re.DOTALL)


def about(source: Source) -> Record:
    said = {key: value.strip() for key, value in reversed(_ABOUT.findall(source.head))}
    return {"chatInfo": {"name": said.get("名称"), "type": said.get("类型")}}


def messages(source: Source) -> Iterator[tuple[Place, Record]]:
    for place, start, body in blocks(source, _heading):
        if start.re is _FOOTER or not (top := _BODY.match(body)):
            continue
        end = found.start() if (found := _DETAILS.search(body, top.end())) else len(body)
        text, details = body[top.end() : end].strip(), body[end:]
        names, reply = _MENTIONS.search(details), _REPLY.search(details)
        content = {
            "text": text,
            "mentions": [{"name": name} for name in names[1].split(", ")] if names else [],
            "reply": reply and {"senderName": reply[1], "content": reply[2]},
        }
        sender = {"name": start["name"]}
        yield place, {"time": top["time"], "sender": sender, "content": content, "system": text == "[系统消息]"}


def _heading(line: Line) -> re.Match[str] | None:
    if line.after == "导出完成":
        return _FOOTER.fullmatch(line.text)
    return _SENDER.fullmatch(line.text) if _TIME.match(line.after) else None
