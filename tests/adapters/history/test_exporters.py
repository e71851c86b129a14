"""Model-written files in the exporters' layouts. None came out of a real exporter."""

import json
import re

import pytest

from adapters.history import FileError, open_history
from adapters.history.senders import OWN_OPENING
from bot.wording import phrases
from core.chat.message import Kind, Mention, Quote
from tests.adapters.history import files
from tests.adapters.history.files import as_csv, as_lines, as_xlsx, write

TIME, SECONDS = "2026-03-13 09:00:00", 1773392400
QUESTION, ANSWER = "物业几点上班？", "八点半\n周末休息"
NAMES = ("小周", "老李", "王姐", "阿明")
ROOM = "1@chatroom"


def events(folder, content):
    return list(open_history(write(folder, content)).events())


def chat(answer, picture, types=("", "", "", "")):
    """A question, its quoting answer, a picture, and a notice."""
    return list(zip(NAMES, (QUESTION, answer, picture, "某人撤回了一条消息"), types, strict=True))


def qq_exporter():
    reply = {"type": "reply", "data": {"referencedMessageId": "小周", "senderName": "小周", "content": QUESTION}}
    return [
        {"id": name, "timestamp": SECONDS * 1000, "sender": {"uid": f"u_{name}", "name": name}, "type": kind}
        | {"content": {"text": text, "elements": [reply] * (kind == "reply")}, "system": kind == "type_5"}
        for name, text, kind in chat(f"[回复消息]{ANSWER}", "[图片:a.jpg]", ("type_1", "reply", "text", "type_5"))
    ]


def qq_exporter_text(kind="群聊"):
    bodies = (
        QUESTION,
        f"{ANSWER}\n回复: 小周 - {QUESTION}",
        "[图片: a.jpg]\n资源: 1 个文件\n  - image: a.jpg",
        "[系统消息]",
    )
    messages = "\n\n\n".join(f"{name}:\n时间: {TIME}\n内容: {body}" for name, body in zip(NAMES, bodies, strict=True))
    rule = "=" * 47
    top = f"[QQChatExporter V5]\n\n聊天名称: 业主群\n聊天类型: {kind}"
    return f"{top}\n\n{messages}\n\n{rule}\n  导出完成\n{rule}\n总计导出 4 条消息"


WEFLOW = chat(f"{ANSWER}[引用 小周：{QUESTION}]", "[图片]", ("文本消息", "其他消息", "图片消息", "系统消息"))
PYWXDUMP = [
    {"type_name": kind, "talker": name, "room_name": ROOM, "msg": text, "CreateTime": TIME}
    for name, text, kind in chat(
        f"{ANSWER}\n\n[引用]({TIME})小周:{QUESTION}", "图片", ("文本", "引用回复", "图片", "系统通知")
    )
]
CHATLOG = chat(f"> 小周(wxid_a) 03-13 09:00:00\n> {QUESTION}\n{ANSWER}", "![图片](http://127.0.0.1:5030/image/0a,1b)")


def weflow(kind="群聊"):
    messages = [{"createTime": SECONDS, "type": k, "content": x, "senderDisplayName": n} for n, x, k in WEFLOW]
    return json.dumps({"weflow": {}, "session": {"wxid": ROOM, "type": kind}, "messages": messages})


def weflow_text(rows=WEFLOW[:3]):
    return "".join(f"{TIME} '{name}'\n{text}\n\n" for name, text, _ in rows)


EXPORTS = {
    "qq-chat-exporter": json.dumps({"chatInfo": {"name": "业主群", "type": "group"}, "messages": qq_exporter()}),
    "qq-chat-exporter chunk": as_lines(qq_exporter()),
    "qq-chat-exporter text": qq_exporter_text(),
    "qq-chat-exporter table": as_xlsx(
        [["序号", "时间", "发送者", "发送者QQ号", "消息类型", "消息内容", "是否撤回"]]
        + [
            [1, TIME, name, 20000 + ord(name[0]), "文本", text, "是" if name == "阿明" else "否"]
            for name, text, _ in chat(f"[回复 小周: {QUESTION}]{ANSWER}", "[图片:a.jpg] [image: a.jpg]")
        ]
    ),
    "weflow": weflow(),
    "weflow text": weflow_text(),
    "weflow compact table": as_xlsx(
        [["微信ID", ROOM, None, "昵称", "业主群"], ["序号", "时间", "发送者身份", "消息类型", "内容"]]
        + [[1, TIME, name, kind, text] for name, text, kind in WEFLOW]
    ),
    "pywxdump": json.dumps(PYWXDUMP, indent=4),
    "pywxdump table": as_csv([PYWXDUMP[0].keys(), *(row.values() for row in PYWXDUMP)]),
    "memotrace": as_csv(
        [["消息ID", "类型", "发送人", "时间", "内容"]]
        + [
            [1, kind, name, TIME, text]
            for name, text, kind in chat(
                f"{ANSWER}\n引用：小周: {QUESTION}", "", ("文本", "引用消息", "图片", "系统消息")
            )
        ]
    ),
    "chatlog table": as_csv(
        [["Time", "SenderName", "Sender", "Talker", "Content"]]
        + [[TIME, name, "系统消息" if name == "阿明" else name, ROOM, text] for name, text, _ in CHATLOG]
    ),
    "chatlog text": "".join(f"{name}(wxid_{ord(name[0])}) {TIME}\n{text}\n\n" for name, text, _ in CHATLOG[:3]),
    "chatlog": json.dumps(
        [
            {"time": TIME, "talker": ROOM, "isChatRoom": True, "sender": name, "content": text}
            | {"type": kind, "subType": 57 * (kind == 49)}
            | ({"contents": {"refer": {"senderName": "小周", "content": QUESTION}}} if kind == 49 else {})
            for name, text, kind in chat(ANSWER, "", (1, 49, 3, 10000))
        ]
    ),
}


@pytest.mark.parametrize("exporter", EXPORTS)
def test_every_exporter_gives_the_members_own_words(tmp_path, exporter):
    assert [(m.sender, m.kind, m.text, m.quote) for m in events(tmp_path, EXPORTS[exporter])] == [
        ("小周", Kind.TEXT, QUESTION, None),
        ("老李", Kind.TEXT, ANSWER, Quote("小周", QUESTION)),
        ("王姐", Kind.PHOTO, "", None),
    ]


@pytest.mark.parametrize(
    "content",
    [
        weflow("私聊"),
        weflow_text(WEFLOW[:2]),
        qq_exporter_text("私聊"),
        as_lines(qq_exporter()[:2]),
        json.dumps([row | {"room_name": "wxid_a"} for row in PYWXDUMP[:2]]),
        "3/13/26, 9:00 AM - Ann: Which group?\n3/13/26, 9:01 AM - Ben: Ours\n",
    ],
    ids=range(6),
)
def test_a_private_chat_is_refused(tmp_path, content):
    with pytest.raises(FileError, match="private chat"):
        events(tmp_path, content)


def test_chatlab_from_its_api_with_half_an_emoji(tmp_path):
    document = files.chatlab()
    document["messages"][1]["content"] = "好\ud83d"
    content = json.dumps({"success": True, "meta": {"version": "1"}, "data": document})
    assert [message.text for message in events(tmp_path, content)[:3]] == ["", "好\ufffd", files.CHAT[2][1]]


def from_table(folder, *said):
    rows = [[TIME, name, ROOM, text] for name, text in said]
    return events(folder, as_csv([["Time", "SenderName", "Talker", "Content"], *rows]))


@pytest.mark.parametrize(
    ("written", "kind", "text"),
    [
        ("[位置|北门|松林|31.2|121.4]", Kind.LOCATION, ""),
        ("[文件|表(1).pdf](http://127.0.0.1:5030/file/0a)", Kind.FILE, ""),
        ("[语音](http://127.0.0.1:5030/voice/1)", Kind.VOICE, ""),
        ("[链接|缴费入口](https://example.org/pay)", Kind.TEXT, "缴费入口 (https://example.org/pay)"),
        ("[转发消息: 2条]\n  小周: 私下说的话", Kind.OTHER, ""),
        ("看这张[图片:a.jpg]", Kind.PHOTO, "看这张"),
        ("八点半[表情14]", Kind.TEXT, "八点半"),
        ("../images/a.jpg", Kind.PHOTO, ""),
        ("点[设置]里的[文件]就行[微笑]", Kind.TEXT, "点[设置]里的[文件]就行[微笑]"),
        ("files/config.yaml", Kind.TEXT, "files/config.yaml"),
    ],
)
def test_an_exporters_marks_of_media_are_not_words(tmp_path, written, kind, text):
    (message,) = from_table(tmp_path, ("老李", written))
    assert (message.kind, message.text) == (kind, text)


def test_a_mention_at_the_end_keeps_its_whole_name(tmp_path):
    (message,) = from_table(tmp_path, ("老李", "去前台 @3-2-501 张大鹏\u2005"))
    assert message.mentions == (Mention("@3-2-501 张大鹏"),)


def test_our_own_messages_are_no_members(tmp_path):
    reply = "之前有人问过：“几点”\n老李 在 2026-03-02 回答：\n八点"
    said = [("助手", reply), ("小周", "/未答"), ("助手", "这些问题还没人回答："), ("小周", reply), ("小周", "看上面")]
    assert [message.from_bot for message in from_table(tmp_path, *said)] == [True, False, True, True, False]


@pytest.mark.parametrize("language", ["en", "zh"])
def test_our_own_wording_is_known(language):
    opening = re.compile(r"reply\.(asked_before|maybe.*|from_notice|shared)|chat\.(notice|help|closest|most_asked)")
    texts = [text for key, text in phrases(language).items() if opening.fullmatch(key)]
    assert len(texts) >= 5
    assert [text for text in texts if not OWN_OPENING.match(text.replace("{date}", "2026-03-02") + "\n")] == []


WHATSAPP = {
    "android": """13/03/2026, 21:00 - Ann changed the subject to "Tower B: owners"
13/03/2026, 21:00 - Ann: Where do I pay?
13/03/2026, 21:01 - +1 555 0100: At the office @\u2068Ann Lee\u2069
Hours: 9 to 5 <This message was edited>
13/03/2026, 21:02 - Cy: This message was deleted
13/03/2026, 21:02 - Cy: IMG-20260313-WA0001.jpg (file attached)
13/03/2026, 21:03 - Cy: location: https://maps.google.com/?q=1,2
""",
    "ios": """[3/13/26, 9:00:00\u202fPM] Tower B: \u200eMessages and calls are end-to-end encrypted.
[3/13/26, 9:00:00\u202fPM] ~\u202fAnn: Where do I pay?
[3/13/26, 9:01:00\u202fPM] \u202a+1 555 0100\u202c: At the office @\u2068Ann Lee\u2069
Hours: 9 to 5 \u200e<This message was edited>
[3/13/26, 9:02:00\u202fPM] Cy: \u200eThis message was deleted.
\u200e[3/13/26, 9:02:00\u202fPM] Cy: \u200eimage omitted
[3/13/26, 9:03:00\u202fPM] Cy: \u200eLocation: https://maps.google.com/?q=1,2
""",
    "chinese": """2026/3/13 晚上9:00 - 消息和通话都进行端到端加密。
2026/3/13 晚上9:00 - Ann: Where do I pay?
2026/3/13 晚上9:01 - +1 555 0100: At the office @\u2068Ann Lee\u2069
Hours: 9 to 5
2026/3/13 晚上9:02 - Cy: 这条消息已删除
2026/3/13 晚上9:02 - Cy: IMG-20260313-WA0001.jpg (文件附件)
2026/3/13 晚上9:03 - Cy: 位置：https://maps.google.com/?q=1,2
""",
}


@pytest.mark.parametrize("phone", WHATSAPP)
def test_whatsapp(tmp_path, phone):
    messages = events(tmp_path, WHATSAPP[phone])
    assert [(f"{m.time:%m-%d %H:%M}", m.sender, m.kind, m.text) for m in messages] == [
        ("03-13 21:00", "Ann", Kind.TEXT, "Where do I pay?"),
        ("03-13 21:01", "+1 555 0100", Kind.TEXT, "At the office @Ann Lee\nHours: 9 to 5"),
        ("03-13 21:02", "Cy", Kind.PHOTO, ""),
        ("03-13 21:03", "Cy", Kind.LOCATION, ""),
    ]
    assert messages[1].mentions == (Mention("@Ann Lee"),)
