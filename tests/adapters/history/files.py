"""One short chat, written in each layout."""

import csv
import io
import json
import zipfile
from datetime import datetime, timedelta

import openpyxl

from adapters.history import open_history
from core.chat.message import Message

NAME = "松林小区业主群"
START = datetime.fromisoformat("2025-10-13 07:12").astimezone()
IDS = {"小周": 10001, "3-502 老李": 10002, "王姐": 10003, "阿明": 10004}
CHAT = [
    ("王姐", "[图片]"),
    ("小周", "请问物业办公室几点上班？"),
    ("3-502 老李", "早上八点半上班，下午五点半下班"),
    ("小周", "谢谢"),
    ("阿明", "停车费在哪里交？"),
    ("王姐", '在北门岗亭交, 也可以用"松林物业"小程序;\n每月300'),
    ("阿明", "好的"),
]
ROWS = [(n + 1, START + timedelta(minutes=2 * n), name, text) for n, (name, text) in enumerate(CHAT)]
EXPECTED = [(time, name, "" if text == "[图片]" else text) for _, time, name, text in ROWS]


def said(path, **options):
    return [(m.time, m.sender, m.text) for m in open_history(path, **options).events() if isinstance(m, Message)]


def as_lines(records):
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


def as_csv(rows, separator=","):
    file = io.StringIO()
    csv.writer(file, delimiter=separator).writerows(rows)
    return file.getvalue()


def as_xlsx(rows):
    workbook, file = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        workbook.active.append(row)
    workbook.save(file)
    return file.getvalue()


def as_zip(parts, packing=zipfile.ZIP_DEFLATED):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", packing) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return file.getvalue()


def altered_sheet(old, new, packing=zipfile.ZIP_DEFLATED):
    archive = zipfile.ZipFile(io.BytesIO(as_xlsx([["question", "answer"], ["Where?", "Room 4"]])))
    return as_zip({name: archive.read(name).replace(old, new) for name in archive.namelist()}, packing)


def local(time):
    return f"{time:%Y-%m-%d %H:%M:%S}"


def log():
    return as_lines({"group": "g", "id": str(n), "time": t.isoformat(), "sender": s, "text": x} for n, t, s, x in ROWS)


def telegram_chat(kind="private_supergroup", chat_id=1000000001):
    messages = [
        {"id": n, "type": "message", "date": t.replace(tzinfo=None).isoformat(), "from": s, "from_id": f"user{IDS[s]}"}
        | ({"photo": "a.jpg", "text": ""} if x == "[图片]" else {"text": x})
        for n, t, s, x in ROWS
    ]
    return {"name": NAME, "type": kind, "id": chat_id, "messages": messages}


def chatlab(kind="group"):
    messages = [
        {"sender": str(IDS[s]), "accountName": s, "timestamp": int(t.timestamp()), "type": 0, "content": x}
        for _, t, s, x in ROWS
    ]
    return {"chatlab": {"version": "0.0.2"}, "meta": {"name": NAME, "type": kind}, "messages": messages}


def chatlab_lines():
    document = chatlab()
    messages = ({"_type": "message", **message} for message in document.pop("messages"))
    return as_lines([{"_type": "header", **document}, {"_type": "member", "platformId": "1"}, *messages])


def qq(folder="我的群聊", name=NAME, rows=ROWS):
    rule = "=" * 64
    messages = "".join(f"{local(t)} 【活跃】{s}({IDS[s]})\n{x}\n\n" for _, t, s, x in rows)
    return f"{rule}\n消息分组:{folder}\n{rule}\n消息对象:{name}\n{rule}\n\n{messages}"


def chatlog_table(talker="1@chatroom", rows=ROWS):
    header = ["Time", "SenderName", "Sender", "TalkerName", "Talker", "Content"]
    return [header, *([local(t), s, f"wxid_{IDS[s]}", NAME, talker, x] for _, t, s, x in rows)]


def legacy_table():
    header = ["localId", "TalkerId", "Type", "CreateTime", "StrContent", "StrTime", "Remark", "NickName", "Sender"]
    return [
        header,
        *(
            [n, 1, 3 if x == "[图片]" else 1, int(t.timestamp()), x, local(t), "a private remark", s, f"wxid_{IDS[s]}"]
            for n, t, s, x in ROWS
        ),
    ]


def chinese_table(time=local, rows=ROWS):
    header = ["消息ID", "类型", "发送人", "时间", "内容", "备注", "昵称"]
    return [header, *([n, "文本", f"wxid_{IDS[s]}", time(t), x, "", s] for n, t, s, x in rows)]


def pasted(heading, between="\n\n"):
    return between.join(heading.format(name=s, time=t) + x for _, t, s, x in ROWS)


LAYOUTS = {
    "log": log(),
    "telegram": json.dumps(telegram_chat(), ensure_ascii=False, indent=1),
    "telegram on one line": json.dumps(telegram_chat()),
    "telegram with sorted keys": json.dumps(telegram_chat(), sort_keys=True),
    "chatlab": json.dumps(chatlab(), ensure_ascii=False, indent=1),
    "chatlab lines": chatlab_lines(),
    "qq": qq(),
    "chatlog table": as_csv(chatlog_table()),
    "legacy table": as_csv(legacy_table()),
    "table with 1.0 for 1": as_csv(
        [[*row[:2], f"{row[2]}.0" if n else row[2], *row[3:]] for n, row in enumerate(legacy_table())]
    ),
    "chinese table": as_csv(chinese_table()),
    "xlsx": as_xlsx([["聊天记录"], [], *chinese_table(lambda time: time.replace(tzinfo=None))]),
    "pasted, time beside": pasted("{name} {time:%Y/%m/%d %H:%M}\n"),
    "pasted, time below": pasted("{name}\n{time:%Y年%m月%d日 %H:%M}\n"),
    "pasted, time first": pasted("{time:%Y-%m-%d %H:%M:%S} {name}\n", "\n"),
    "pasted from mail": "聊天记录如下，请查收。\n\n—————  2025-10-13  —————\n\n" + pasted("{name}  {time:%H:%M}\n\n"),
}


def write(folder, content, encoding="utf-8"):
    """The name says nothing of the layout."""
    path = folder / "export.dat"
    path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
    return path
