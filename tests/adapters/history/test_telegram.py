import json

from adapters.history import open_history
from core.chat.message import Kind
from tests.adapters.history.files import telegram_chat, write

LINK = "https://t.me/c/1000000001"


def post(number, sender="1", to=None, **fields):
    record = {"id": number, "type": "message", "date_unixtime": "1773392400", "from": sender, "text": "words"}
    return record | {"from_id": f"user{sender}"} | ({"reply_to_message_id": to} if to else {}) | fields


def export(*messages):
    return json.dumps(telegram_chat() | {"messages": messages}, indent=1)


def read(folder, *messages):
    return list(open_history(write(folder, export(*messages))).events())


def threads(folder, *messages):
    return [(message.topic, message.reply_to) for message in read(folder, *messages)]


def test_what_telegram_desktop_writes_wrongly_is_read(tmp_path):
    emoji = {"type": "custom_emoji", "text": "😀", "document_id": "FILE"}
    content = export(post(1, text="a\fb C:\\x0C"), {"id": 2, "type": "unsupported"}, post(3, text=[emoji]))
    history = open_history(write(tmp_path, content.replace("\\f", "\\x0C").replace('"FILE"', "stickers/a (3).webp")))
    assert [message.text for message in history.events()] == ["a\fb C:\\x0C", "😀"]
    assert history.skipped["unsupported messages"] == 1


def test_a_rich_message(tmp_path):
    def plain(text):
        return {"type": "plain", "text": text}

    link = {"type": "text_link", "href": "https://example.org", "text": plain("the form")}
    blocks = [
        {"type": "quote", "text": plain("someone else")},
        {"type": "paragraph", "text": {"type": "concat", "text": [plain("Fill in "), link]}},
        {"type": "list", "items": [{"text": plain("ID")}, {"blocks": [{"type": "paragraph", "text": plain("lease")}]}]},
        {"type": "table", "rows": [{"cells": [{"text": plain("Mon")}, {"text": plain("9am")}]}]},
        {"type": "code", "language": "sh", "text": plain("ls")},
    ]
    (message,) = read(tmp_path, post(1, text=None, rich_message={"blocks": blocks}))
    assert message.kind is Kind.TEXT
    assert message.text == "Fill in the form (https://example.org)\nID\nlease\nMon | 9am\n```sh\nls\n```"


def test_a_collapsed_quote_is_the_senders_own(tmp_path):
    quotes = [{"type": "blockquote", "text": str(collapsed), "collapsed": collapsed} for collapsed in (False, True)]
    assert read(tmp_path, post(1, text=quotes))[0].text == "True"


def test_a_topic_whose_root_is_older_than_the_export(tmp_path):
    posts = (post(101, to=7), post(102, "2", to=7), post(103, to=102))
    assert threads(tmp_path, *posts) == [("7", None), ("7", None), ("7", "102")]


def test_answers_to_the_last_question_of_the_previous_export_stay_replies(tmp_path):
    assert threads(tmp_path, post(101, to=100), post(102, "2", to=100)) == [("", "100")] * 2


def test_comments_under_two_channel_posts_are_two_conversations(tmp_path):
    news = [post(number, from_id="channel5", saved_from="News") for number in (1, 2)]
    assert threads(tmp_path, *news, post(3, to=1), post(4, to=2))[2:] == [("1", None), ("2", None)]


def test_links_name_a_forums_topic_and_are_absent_from_before_an_upgrade(tmp_path):
    posts = (post(-999999990), post(2, type="service", action="topic_created"), post(3, to=2), post(4))
    assert [message.link for message in read(tmp_path, *posts)] == ["", f"{LINK}/2/3", f"{LINK}/4"]


def test_an_album_is_one_turn_and_a_place_is_a_location(tmp_path):
    album = [post(number, photo="a.jpg", text="") for number in (1, 2, 3)]
    messages = read(tmp_path, *album, post(4, "2", to=3, text="", location_information={"latitude": 1.5}))
    assert [(message.kind, message.reply_to) for message in messages] == [(Kind.PHOTO, None), (Kind.LOCATION, "1")]
