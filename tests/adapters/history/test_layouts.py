import json
import tracemalloc
from contextlib import suppress
from datetime import UTC
from string import Formatter
from zipfile import ZIP_STORED

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from adapters.history import limits, open_history
from adapters.history.causes import Cause
from core.chat.message import Kind, Mention, Quote
from core.errors import UserError
from tests.adapters.history import files
from tests.adapters.history.files import EXPECTED, LAYOUTS, ROWS, as_csv, said, write

TEXT_LAYOUTS = [name for name, content in LAYOUTS.items() if isinstance(content, str)]


def events(folder, content):
    return list(open_history(write(folder, content)).events())


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_same_messages(tmp_path, layout):
    assert said(write(tmp_path, LAYOUTS[layout])) == EXPECTED


@pytest.mark.parametrize("encoding", ["gbk", "utf-16", "utf-8-sig"])
@pytest.mark.parametrize("layout", TEXT_LAYOUTS)
def test_a_file_saved_on_windows_reads_the_same(tmp_path, layout, encoding):
    content = LAYOUTS[layout].replace("\r\n", "\n").replace("\n", "\r\n")
    assert said(write(tmp_path, content, encoding)) == EXPECTED


@pytest.mark.parametrize("separator", [";", "\t"])
def test_a_table_saved_again_by_a_spreadsheet_keeps_its_messages_and_ids(tmp_path, separator):
    clean = events(tmp_path, LAYOUTS["chinese table"])
    header, *rows = files.chinese_table(lambda time: f"{time.year}/{time.month}/{time.day} {time.hour}:{time:%M}")
    resaved = as_csv([["十月群聊", ""], [], header, *reversed(rows), [""] * 7], separator)
    assert events(tmp_path, resaved.encode("gbk")) == clean


@pytest.mark.parametrize(
    ("heading", "between"), [("{name}:\n", "\n\n"), ("{name}：", "\n"), ("{name} {time:%H:%M}\n", "\n")]
)
def test_pasted_chat_without_dates_keeps_its_order_and_its_ids(tmp_path, heading, between):
    first, again = (events(tmp_path, files.pasted(heading, between)) for _ in range(2))
    assert [(message.sender, message.text) for message in first] == [row[1:] for row in EXPECTED]
    assert [message.id for message in first] == [message.id for message in again]


@pytest.mark.parametrize(
    "content",
    [
        json.dumps(files.telegram_chat("personal_chat")),
        json.dumps(files.chatlab("private")),
        files.qq("我的好友", "小周", ROWS[1:4]),
        files.qq("群里认识的", "小周", ROWS[1:4]),
        as_csv(files.chatlog_table("wxid_10001", ROWS[1:4])),
        as_csv(files.chinese_table(rows=ROWS[1:4])),
    ],
    ids=range(6),
)
def test_a_private_chat_is_refused(tmp_path, content):
    with pytest.raises(UserError, match="private chat"):
        events(tmp_path, content)


@pytest.mark.parametrize(
    "content",
    [
        json.dumps({"about": "", "chats": {"list": [files.telegram_chat("personal_chat", 5), files.telegram_chat()]}}),
        files.qq("我的好友", "小周", ROWS[1:4]) + files.qq(),
        as_csv(files.chatlog_table("wxid_10001", ROWS[1:4]) + files.chatlog_table()[1:]),
    ],
    ids=range(3),
)
def test_private_chats_are_left_out_of_a_whole_account(tmp_path, content):
    history = open_history(write(tmp_path, content))
    assert [event.text for event in history.events()] == [row[2] for row in EXPECTED]
    assert history.skipped["private chats"] == 1


def test_a_telegram_export_has_the_live_groups_ids(tmp_path):
    supergroup = events(tmp_path, LAYOUTS["telegram"])[0]
    basic = events(tmp_path, json.dumps(files.telegram_chat("private_group", 500)))[0]
    assert (supergroup.group, supergroup.id, supergroup.sender_id) == ("-1001000000001", "1", "10003")
    assert (supergroup.kind, supergroup.link) == (Kind.PHOTO, "https://t.me/c/1000000001/1")
    assert (basic.group, basic.id, basic.link) == ("-500", "file-1", "")


def test_telegram_topics_and_entities(tmp_path):
    chat = files.telegram_chat()
    root, post, reply, *_ = chat["messages"]
    root.update(type="service", action="topic_created")
    post["reply_to_message_id"] = 1
    pieces = [("mention", "@zhou"), ("blockquote", "quoted"), ("code", "ls"), ("text_link", "docs")]
    reply.update(reply_to_message_id=2, text=[{"type": t, "text": x, "href": "https://example.org"} for t, x in pieces])
    post, reply, *_ = events(tmp_path, json.dumps(chat))
    assert [(post.topic, post.reply_to), (reply.topic, reply.reply_to)] == [("1", None), ("1", "2")]
    assert (reply.text, reply.mentions) == ("@zhou`ls`docs (https://example.org)", (Mention("@zhou"),))


def test_a_wechat_quote_is_not_the_members_own_text(tmp_path):
    quoting = (*ROWS[2][:3], "「小周：几点上班」\n- - - - - - - - - - - - - - -\n八点半")
    (message,) = events(tmp_path, as_csv(files.chatlog_table(rows=[quoting])))
    assert (message.quote, message.text) == (Quote("小周", "几点上班"), "八点半")


def test_an_faq_table_as_people_type_it(tmp_path):
    table = [
        ["常见问题"],
        ["序号", " 问题 ", "答案", "相似问1"],
        [1, "几点上班", "八点半", "几点开门"],
        [2, "电话", ""],
    ]
    history = open_history(write(tmp_path, as_csv(table, ";"), "gbk"), "g")
    assert [(e.group, e.question, e.answer, e.wordings) for e in history.events()] == [
        ("g", "几点上班", "八点半", ("几点开门",))
    ]
    assert history.skipped == {"questions without an answer": 1}


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        ("", "empty"),
        ("Dear all,\nthis is a letter.", "no layout"),
        ("<!DOCTYPE html><html>", "JSON format"),
        (b"PK\x03\x04 and nothing more", "not a readable .xlsx"),
        (LAYOUTS["log"] + "{oops\n", "line 8: not valid JSON"),
        (LAYOUTS["log"].replace('"time"', '"when"'), 'line 1: "time" is missing'),
        ("```json\n" + LAYOUTS["log"], "line 1: not valid JSON"),
        (as_csv(files.chatlog_table(rows=[(*row[:3], "") for row in ROWS])), "content column is empty"),
        (LAYOUTS["telegram"][:-200], "cut short"),
        (LAYOUTS["chinese table"].replace("2025-10-13 07:14:00", "soon"), "line 3: 'soon' is not a time"),
        (LAYOUTS["chinese table"].replace("2025-10-13", "3/4/2025"), "day or month first"),
        ("question,answer\nWhere?,Room 4, upstairs\n", "line 2: has more cells"),
        ('question,answer\nWhere?,"Room 4\nWhen?,Noon\n', "line 2: a quotation mark"),
        ("question,answer\n电话?,1.38E+10\n", "line 2: a spreadsheet"),
        (LAYOUTS["telegram"].replace('"id": 3,', '"id": 3'), "not valid JSON"),
        (json.dumps(files.telegram_chat("public_channel")), "is a channel"),
        ('{\n"name": "a package", "version": 1}', "no messages or questions"),
        ('{\n"chatInfo": {"type": "group"}, "chunked": {}}', "import each .jsonl"),
        ("From: <Save by Tencent MsgMgr>\nSubject: x\nMIME-Version: 1.0\n", r"\.mht"),
        (b"%PDF-1.7", "PDF"),
        (files.as_zip({"_chat.txt": "x"}), "unpack it"),
        (files.as_zip({"word/document.xml": "x"}), "Word"),
        (LAYOUTS["chinese table"].replace("内容", "正文"), "no column named Content"),
        ("question,reply\nWhere?,Room 4\n", "no column named answer"),
        ("# " * 2000, "no layout"),
        (files.altered_sheet(b'r="2"', b'r="2000000000"'), "1,048,576 rows"),
        (files.altered_sheet(b"<sheetData>", b"<sheetData>" + b" " * 5_000_000), "unpacks to"),
        (files.altered_sheet(b"<sheetData>", b"<sheetData>" + b" " * 19_000_000, ZIP_STORED), "longer than"),
        ("question,answer\n" + "Where?,Room 4\n" * 9000 + "x," * limits.MAX_RECORD_CHARS, "longer than"),
        ('{"messages": ' + "[" * 100_000, "nested more than"),
        ('{"messages": [{"text": "' + "x" * (2 * limits.MAX_RECORD_CHARS), "longer than"),
    ],
    ids=lambda value: ascii(value[:20]),
)
def test_a_bad_file_gets_its_cause_named(tmp_path, content, complaint):
    with pytest.raises(UserError, match=complaint):
        events(tmp_path, content)


def test_a_fault_is_told_in_either_language(tmp_path):
    with pytest.raises(UserError) as caught:
        events(tmp_path, LAYOUTS["log"].replace('"time"', '"when"'))
    assert caught.value.text("zh") == "export.dat，第 1 行：缺少“time”"
    assert caught.value.text("en") == str(caught.value) == 'export.dat, line 1: "time" is missing'
    for cause in Cause:
        english, chinese = ({field for _, field, *_ in Formatter().parse(text) if field} for text in cause.value)
        assert english == chinese


def test_a_log_marks_admins_and_places(tmp_path):
    line = {"group": "g", "time": "2026-03-02T09:00:00Z", "sender": "Ann", "text": "[位置]"}
    content = files.as_lines([{**line, "id": 1, "admin": True}, {**line, "id": 2, "admin": False}, {**line, "id": 3}])
    read = [(message.from_admin, message.kind) for message in events(tmp_path, content)]
    assert read == [(True, Kind.LOCATION), (False, Kind.LOCATION), (False, Kind.LOCATION)]


def test_only_a_group_that_the_file_names_is_named(tmp_path):
    def named(layout):
        history = open_history(write(tmp_path, LAYOUTS[layout]), "other")
        assert {event.group for event in history.events()} == {"other"}
        return history.named

    assert (named("chatlog table"), named("chinese table")) == ({"1@chatroom": files.NAME}, {})


def test_an_exports_rows_keep_their_standing_and_an_added_row_joins_their_group(tmp_path):
    table = [
        ["question", "answer", "answered", "times_asked", "group", "stale", "source", "approved"],
        ["Parking?", "North gate", "", "", "", "", "", ""],
        ["Hours?", "9 to 5", "2026-03-02T09:00:00Z", "1,200", "g", "old", "Chat", "no"],
        ["Phone?", "555 0100", "2026-03-02T09:00:00Z", "1", "g", "FALSE", "admin", "是"],
    ]
    added, stale, approved = events(tmp_path, as_csv(table))
    assert (added.group, added.named_group, added.vouched, added.confirmed) == ("g", "", True, None)
    assert (stale.named_group, stale.vouched, stale.stale, stale.source) == ("g", False, True, "chat")
    assert (stale.times_asked, stale.confirmed.astimezone(UTC).hour, stale.lists_wordings) == (1200, 9, False)
    assert (approved.vouched, approved.stale) == (True, False)


def test_a_character_or_an_escape_may_straddle_the_end_of_what_is_read_at_once(tmp_path):
    for padding in range(2):
        rows = [["question", "answer" + " " * padding], *([f"第{n}号楼在哪", "北门往里走" * 200] for n in range(600))]
        assert {entry.answer for entry in events(tmp_path, as_csv(rows).encode("gbk"))} == {"北门往里走" * 200}
    chat = files.telegram_chat()
    chat["messages"] = [{**chat["messages"][1], "id": n, "text": "😀\\x41" * 3000} for n in range(9)]
    assert {message.text for message in events(tmp_path, json.dumps(chat))} == {"😀\\x41" * 3000}


def test_memory_does_not_grow_with_an_export(tmp_path):
    def peak(copies):
        chat = files.telegram_chat()
        chat["messages"] = [{**chat["messages"][1], "id": n, "text": "words " * 200} for n in range(copies)]
        path = write(tmp_path, json.dumps(chat, indent=1))
        history = open_history(path)
        tracemalloc.start()
        try:
            assert sum(1 for _ in history.events()) == copies
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    # 2,000 more messages hold 2.4 MB of text.
    assert peak(3000) - peak(1000) < 500_000


PIECES = st.sampled_from(
    [*'"{}[],;:\n\0\\', "null", "-1", "1e999", "9" * 30, "\\ud800", "2025-13-45", "「", "[]", "{}"]
)


@settings(max_examples=400, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.sampled_from(TEXT_LAYOUTS), st.lists(st.tuples(st.integers(0, 1500), st.integers(0, 12), PIECES), max_size=3))
def test_a_damaged_file_is_read_or_refused_and_never_crashes(tmp_path, layout, damage):
    content = LAYOUTS[layout]
    for start, length, piece in damage:
        start %= len(content)
        content = content[:start] + piece + content[start + length :]
    with suppress(UserError):
        assert all(event.group for event in events(tmp_path, content))
