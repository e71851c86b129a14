import pytest

from adapters.base import BotAdded, BotRemoved, Button, Moved, Outgoing, Private
from core.chat.events import Banned, Edited, Joined, Pinned, ThumbedDown, ThumbedUp
from core.chat.message import Kind, Mention
from tests.servers.telegram import entity

PHOTO = [{"file_id": "f", "file_unique_id": "u", "width": 1, "height": 1}]


async def test_a_message_and_its_reply(telegram, heard):
    asked = telegram.say("物业几点上班？", "小红")
    telegram.say("八点半", "老王", reply_to=asked)
    question, answer = await heard.next(), await heard.next()
    assert (question.group, question.id, question.text) == (telegram.group, asked, "物业几点上班？")
    assert (question.sender, question.sender_id) == ("小红", telegram.member_id("小红"))
    assert question.link == f"https://t.me/c/1000000001/{asked}"
    assert (answer.reply_to, answer.topic) == (asked, "")


async def test_a_basic_group_has_no_links(telegram, heard):
    telegram.say("hello", group=telegram.basic_group)
    assert (await heard.next()).link == ""


async def test_a_caption_is_text(telegram, heard):
    telegram.say(None, photo=PHOTO, caption="run ls", caption_entities=[entity("code", "run ls", "ls")])
    photo = await heard.next()
    assert (photo.kind, photo.text) == (Kind.PHOTO, "run `ls`")


@pytest.mark.parametrize(
    ("text", "marks", "expected"),
    [
        ("😀😀 run ls -l now", [("code", "ls -l", {})], "😀😀 run `ls -l` now"),
        ("try\nx = 1", [("pre", "x = 1", {"language": "python"})], "try\n```python\nx = 1\n```"),
        (
            "see here",
            [("bold", "see here", {}), ("text_link", "here", {"url": "https://a.example"})],
            "see here (https://a.example)",
        ),
        ("when @faq_bot?\nno idea", [("blockquote", "when @faq_bot?", {}), ("mention", "@faq_bot", {})], "no idea"),
        ("步骤如下\n先登录", [("expandable_blockquote", "先登录", {})], "步骤如下\n先登录"),
        ("8:00 9:00", [("strikethrough", "8:00", {})], "9:00"),
        ("type @faq_bot", [("code", "@faq_bot", {})], "type `@faq_bot`"),
    ],
)
async def test_entities_become_plain_text(telegram, heard, text, marks, expected):
    telegram.say(text, entities=[entity(kind, text, part, **more) for kind, part, more in marks])
    message = await heard.next()
    assert (message.text, message.to_bot, message.mentions) == (expected, False, ())


@pytest.mark.parametrize(
    ("said", "text", "to_bot"),
    [
        ("@faq_bot wifi password", "wifi password", True),
        ("密码多少@FAQ_bot", "密码多少", True),
        ("/faq@faq_bot wifi", "/faq wifi", True),
        ("/问答@faq_bot 停车", "/问答 停车", True),
        ("/faq wifi", "/faq wifi", False),
        ("@faq_bot2 hello", "@faq_bot2 hello", False),
    ],
)
async def test_its_own_name_is_taken_out(telegram, heard, said, text, to_bot):
    telegram.say(said)
    message = await heard.next()
    assert (message.text, message.to_bot) == (text, to_bot)


async def test_what_is_not_for_this_bot_is_left_out(telegram, heard):
    telegram.say("/faq@other_bot wifi")
    telegram.say(None, new_chat_title="New name")
    telegram.push(channel_post={"message_id": 1, "date": 1, "chat": {"id": -1009, "type": "channel"}, "text": "news"})
    telegram.say("last")
    assert (await heard.next()).text == "last"


async def test_mentions_name_members_by_id(telegram, heard):
    telegram.say("hello", **{"from": telegram.user("Ann", username="Ann_B")})
    text = "@ann_b and 老王"
    marks = [entity("mention", text, "@ann_b"), entity("text_mention", text, "老王", user=telegram.user("老王"))]
    telegram.say(text, entities=marks)
    await heard.next()
    mentions = (await heard.next()).mentions
    assert mentions == (Mention("@ann_b", telegram.member_id("Ann")), Mention("老王", telegram.member_id("老王")))


async def test_the_root_of_a_topic_or_comment_thread_is_not_replied_to(telegram, heard):
    first = telegram.say("in a topic", topic="77")
    telegram.say("a reply there", topic="77", reply_to=first)
    post = telegram.say_anonymously("channel post", as_chat="-1009", is_automatic_forward=True)
    telegram.say("a comment", reply_to=post)
    seen = [await heard.next() for _ in range(4)]
    assert [(one.topic, one.reply_to) for one in seen] == [
        ("77", None),
        ("77", first),
        ("", None),
        (f"post-{post}", None),
    ]
    assert [one.from_bot for one in seen] == [False, False, True, False]


async def test_comments_under_two_posts_are_two_conversations(telegram, heard):
    posts = [telegram.say_anonymously("news", as_chat="-1009", is_automatic_forward=True, unseen=True) for _ in "ab"]
    first, _ = [telegram.say("a comment", reply_to=post) for post in posts]
    telegram.say("an answer", reply_to=first)
    telegram.say("a plain reply", reply_to=telegram.say("hello", unseen=True))
    seen = [await heard.next() for _ in range(4)]
    assert [one.topic for one in seen] == ["post-1", "post-2", "post-1", ""]
    assert [one.link.rpartition("/")[2] for one in seen[2:]] == ["5?thread=1", "7"]
    await heard.adapter.send(Outgoing(chat=telegram.group, text="here", topic=seen[0].topic, reply_to=first))
    assert [(sent.topic, sent.reply_to) for sent in telegram.sent] == [("", first)]


async def test_a_link_into_a_forum_names_the_topic(telegram, heard):
    said = telegram.say("hello", topic="77")
    assert (await heard.next()).link == f"https://t.me/c/1000000001/77/{said}"


async def test_a_message_from_before_the_upgrade_has_no_link_and_is_not_taken_for_its_namesake(telegram, heard):
    old = {"message_id": 1, "date": 1, "chat": telegram.chat("-500"), "from": telegram.user("Bo"), "text": "at 8"}
    telegram.say("/save when?", reply_to_message=old)
    command = await heard.next()
    assert (command.reply_to, command.replied.id, command.replied.link) == ("-500/1", "-500/1", "")


async def test_only_a_command_carries_the_message_that_it_replies_to(telegram, heard):
    old = telegram.say("at 8", "Bo", unseen=True)
    telegram.say("/save when?", reply_to=old)
    telegram.say("thanks", reply_to=old)
    replied = (await heard.next()).replied
    assert (replied.id, replied.text, replied.sender) == (old, "at 8", "Bo")
    assert (await heard.next()).replied is None


async def test_a_rich_message_reads_as_text(telegram, heard):
    def paragraph(*text):
        return {"type": "paragraph", "text": list(text)}

    link = {"type": "url", "text": {"type": "bold", "text": "here"}, "url": "https://a.example"}
    blocks = [
        {"type": "heading", "text": "😀 Steps", "size": 1},
        {"type": "list", "items": [{"label": "1.", "blocks": [paragraph("see ", link)]}]},
        paragraph("at ", {"type": "strikethrough", "text": "8"}, {"type": "code", "text": "9"}),
        {"type": "table", "cells": [[{"text": "Mon"}, {"text": "open"}], [{"text": "Sun"}, {"text": "shut"}]]},
        {"type": "details", "summary": "More", "blocks": [{"type": "pre", "text": "ls", "language": "sh"}]},
    ]
    telegram.say(None, rich_message={"blocks": blocks})
    lines = ["😀 Steps", "1. see here (https://a.example)", "at `9`", "Mon | open", "Sun | shut", "More", "```sh", "ls"]
    assert (await heard.next()).text.splitlines() == [*lines, "```"]


async def test_a_pin_says_who_pinned_it_and_who_wrote_it(telegram, heard):
    telegram.make_admin("Ann")
    said = telegram.say("We open at 8", "Bo", age=3600, unseen=True)
    telegram.pin(said, "Ann")
    telegram.pin(said, "Bo")
    pins = [await heard.next() for _ in range(2)]
    assert [(type(pin), pin.by_admin) for pin in pins] == [(Pinned, True), (Pinned, False)]
    assert (pins[0].message.id, pins[0].message.text, pins[0].message.from_admin) == (said, "We open at 8", False)


@pytest.mark.parametrize("members_may_pin", [False, True])
async def test_a_new_group_gives_its_latest_pin(telegram, heard, members_may_pin):
    telegram.members_may_pin = members_may_pin
    telegram.pin(telegram.say("We open at 8", unseen=True), unseen=True)
    telegram.add_bot()
    _, pin = await heard.next(), await heard.next()
    assert (pin.message.text, pin.by_admin) == ("We open at 8", not members_may_pin)


async def test_the_dismiss_button_arrives_as_a_thumb_down(telegram, heard):
    sent_id = await heard.adapter.send(Outgoing(chat=telegram.group, text="Maybe this?", dismiss_label="Not that"))
    telegram.press(telegram.sent[0], "Not that", "Ann")
    press = await heard.next()
    assert (type(press), press.message_id, press.member) == (ThumbedDown, sent_id, telegram.member_id("Ann"))
    assert telegram.calls_to("answerCallbackQuery")


async def test_who_is_an_admin(telegram, heard):
    telegram.say("before", "Ann")
    assert not (await heard.next()).from_admin
    telegram.make_admin("Ann")
    telegram.say("after", "Ann")
    telegram.say("elsewhere", "Ann", group=telegram.other_group)
    telegram.say("forwarded", "Ann", forward_origin={"type": "hidden_user", "date": 1, "sender_user_name": "X"})
    telegram.say_anonymously("anonymous")
    telegram.say_anonymously("as another group", as_chat=telegram.other_group)
    seen = [await heard.next() for _ in range(5)]
    assert [one.text for one in seen if one.from_admin] == ["after", "anonymous"]
    assert not any(one.from_bot for one in seen)
    assert await heard.adapter.is_admin(telegram.group, telegram.member_id("Ann"))
    assert len(telegram.calls_to("getChatAdministrators")) == 3


async def test_a_message_arrives_though_its_admins_are_unknown(telegram, heard):
    telegram.fail("getChatAdministrators")
    telegram.make_admin("Ann")
    telegram.say("hello", "Ann")
    assert not (await heard.next()).from_admin


async def test_an_edit_keeps_the_id_and_time(telegram, heard):
    telegram.edit(telegram.say("at 8", age=60), "at 9")
    original, edit = await heard.next(), await heard.next()
    assert isinstance(edit, Edited)
    assert (edit.message.id, edit.message.time, edit.message.text) == (original.id, original.time, "at 9")
    assert edit.time > original.time


async def test_joins_bans_and_thumbs(telegram, heard):
    telegram.join("Ann")
    telegram.ban("Ann")
    telegram.say(None, "Bob", left_chat_member=telegram.user("Bob"))
    telegram.say(None, "Owner", left_chat_member=telegram.user("Cy"))
    telegram.react("1", "🔥", "Di")
    telegram.react("1", "👍", "Di")
    telegram.react("1", "👎", "Ed")
    seen = [await heard.next() for _ in range(5)]
    expected = [(Joined, "Ann"), (Banned, "Ann"), (Banned, "Cy"), (ThumbedUp, "Di"), (ThumbedDown, "Ed")]
    assert [(type(one), one.member) for one in seen] == [(kind, telegram.member_id(name)) for kind, name in expected]


async def test_the_bot_is_added_moved_and_removed(telegram, heard):
    telegram.add_bot("-500")
    telegram.upgrade("-500", "-100500")
    telegram.remove_bot("-100500")
    moved = Moved("-500", "-100500")
    assert [await heard.next() for _ in range(4)] == [
        BotAdded("-500", "Group -500"),
        moved,
        moved,
        BotRemoved("-100500"),
    ]


async def test_a_private_chat_with_buttons(telegram, heard):
    ann = telegram.member_id("Ann")
    telegram.say_privately("/review", "Ann", language="zh-hans")
    assert await heard.next() == Private(ann, ann, "/review", "zh-hans", sender="Ann")
    card = await heard.adapter.send(Outgoing(chat=ann, text="Keep?", buttons=((Button("Yes", "keep:1"),),)))
    telegram.press(telegram.sent[0], "Yes", "Ann")
    assert await heard.next() == Private(ann, ann, "keep:1", "", card)
    assert telegram.calls_to("answerCallbackQuery")


@pytest.mark.parametrize(
    "update",
    [
        {"message": {"text": "private words"}},
        {"message": "private words"},
        {"edited_message": {"message_id": 1, "date": "private words", "chat": {"id": -1, "type": "group"}}},
        {"callback_query": {"data": "private words"}},
    ],
)
async def test_a_malformed_update_is_skipped(telegram, heard, caplog, update):
    caplog.set_level("DEBUG")
    telegram.push(**update)
    telegram.say("next")
    assert (await heard.next()).text == "next"
    assert "skipped an event" in caplog.text
    assert "private words" not in caplog.text
