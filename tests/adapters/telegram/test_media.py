from dataclasses import replace

import pytest

from adapters.base import Outgoing
from core.chat.events import Edited
from core.chat.message import Kind, Media
from tests.servers.far_end import until

PLACE = {"latitude": 31.2, "longitude": 121.5}
DOCUMENT = {"file_id": "BQACAgUAAx0CAAAAAA-doc", "file_unique_id": "u"}


async def test_an_album_is_one_message_though_its_parts_come_in_two_polls(telegram, heard):
    first = telegram.show(b"0", media_group_id="a")
    await until(lambda: len(telegram.calls_to("getUpdates")) > 2)
    last = [telegram.show(b"1", media_group_id="a", caption="路线图" * (n == 1)) for n in range(9)][-1]
    telegram.say("谢谢", reply_to=last)
    album, reply = await heard.next(), await heard.next()
    assert (album.id, album.text, len(album.media), reply.reply_to) == (first, "路线图", 10, first)


async def test_a_late_part_of_an_album_is_an_edit(telegram, heard):
    telegram.show(b"0", media_group_id="a")
    album = await heard.next()
    telegram.show(b"1", media_group_id="a", caption="路线图")
    edit = await heard.next()
    assert (type(edit), edit.message.id, edit.message.text, len(edit.message.media)) == (Edited, album.id, "路线图", 2)


async def test_a_picture_is_fetched_only_within_the_limit(telegram, heard):
    telegram.show(b"a picture")
    (picture,) = (await heard.next()).media
    assert await heard.adapter.fetch(picture, 8) is None
    assert not telegram.calls_to("download")
    assert await heard.adapter.fetch(picture, 9) == b"a picture"
    assert await heard.adapter.fetch(replace(picture, kind=Kind.FILE), 9) is None
    assert await heard.adapter.fetch(Media(Kind.PHOTO, "telegram:gone"), 9) is None


async def test_media_follow_the_text_and_are_retracted_with_it(telegram, heard):
    telegram.show(b"0")
    telegram.show(b"1")
    telegram.say(None, document=DOCUMENT)
    telegram.say(None, location=PLACE, venue={"location": PLACE, "title": "物业", "address": "3 号楼"})
    seen = [await heard.next() for _ in range(4)]
    assert [(one.kind, one.text) for one in seen[2:]] == [(Kind.FILE, ""), (Kind.LOCATION, "物业\n3 号楼")]
    media = tuple(one.media[0] for one in seen)
    sent_id = await heard.adapter.send(Outgoing(chat=telegram.group, text="see", topic="7", media=media))
    (place,) = await until(lambda: telegram.calls_to("sendLocation"))
    assert [name for name, _ in telegram.calls if name.startswith("send")][:3] == [
        "sendMessage",
        "sendMediaGroup",
        "sendDocument",
    ]
    assert (place["latitude"], place["message_thread_id"]) == ("31.2", "7")
    await heard.adapter.retract(telegram.group, sent_id)
    await until(lambda: len(telegram.deleted) == 5)


async def test_a_live_location_is_no_place(telegram, heard):
    telegram.say(None, location={**PLACE, "live_period": 900})
    message = await heard.next()
    assert (message.kind, message.media) == (Kind.OTHER, ())


@pytest.mark.parametrize("source", ["telegram:AgACAgUAAx0CAAAAAA-gone", "", "wechat:7", "telegram:pyproject.toml"])
async def test_a_picture_that_cannot_go_loses_nothing_else(telegram, adapter, source):
    telegram.fail("sendPhoto", 400)
    media = (Media(Kind.PHOTO, source), Media(Kind.LOCATION, "telegram:1,2"))
    assert await adapter.send(Outgoing(chat=telegram.group, text="see", media=media)) == telegram.sent[0].id
    await until(lambda: telegram.calls_to("sendLocation"))
    assert len(telegram.calls_to("sendPhoto")) == source.endswith("gone")
