import asyncio
import base64
import json

import pytest
from websockets.exceptions import InvalidStatus

from adapters.base import BotAdded, BotRemoved, Outgoing, SendFailed
from adapters.onebot import OneBotAdapter
from adapters.onebot.segments import read_words
from core.chat.events import Banned, Joined, Pinned, Recalled, ThumbedDown, ThumbedUp
from core.chat.message import Kind, Media, Mention
from core.errors import UserError
from tests.adapters.listening import hurry, listening
from tests.servers.far_end import free_port, until
from tests.servers.onebot import OneBotServer, picture_host


@pytest.fixture(autouse=True)
def no_pauses(monkeypatch):
    hurry(monkeypatch, "onebot")


@pytest.fixture
def server():
    with OneBotServer() as running:
        yield running


def test_both_message_forms_read_the_same():
    segments = [
        {"type": "reply", "data": {"id": "-7"}},
        {"type": "at", "data": {"qq": 11}},
        {"type": "at", "data": {"qq": "4242"}},
        {"type": "text", "data": {"text": " a[0] &#91; [CQ:at,qq=all]"}},
        {"type": "face", "data": None},
    ]
    string = "[CQ:reply,id=-7][CQ:at,qq=11][CQ:at,qq=4242] a&#91;0&#93; &amp;#91; &#91;CQ:at,qq=all&#93;[CQ:face]"
    words = read_words(segments, "4242")
    assert read_words(string, "4242") == words
    assert (words.text, words.kind) == ("a[0] &#91; [CQ:at,qq=all]", Kind.TEXT)
    assert (words.reply_to, words.mentions, words.to_bot) == ("-7", [Mention("", "11")], True)


def test_a_picture_is_a_turn_without_text():
    words = read_words("[CQ:image,file=a.jpg,url=http://example.org/?a=1&#44;2]", "1")
    assert (words.kind, words.text) == (Kind.PHOTO, "")


def test_stickers_and_places_are_read_as_what_they_are():
    card = json.dumps({"meta": {"Location.Search": {"name": "物业", "address": "3 号楼"}}})
    place = read_words([{"type": "json", "data": {"data": card}}], "1")
    assert (place.kind, place.text, place.media) == (Kind.LOCATION, "物业\n3 号楼", [Media(Kind.LOCATION)])
    assert read_words("[CQ:image,file=a.gif,sub_type=1]", "1").kind is Kind.STICKER
    assert read_words("[CQ:face,id=1][CQ:file,file=a.pdf]", "1").kind is Kind.FILE
    assert read_words("[CQ:json,data=3]", "1").kind is Kind.OTHER


async def test_a_picture_comes_only_from_qqs_hosts_and_goes_back_as_bytes(server, monkeypatch):
    with picture_host(b"a picture") as (host, asked):
        async with listening(adapter := OneBotAdapter(server.settings())) as heard:
            server.say("", message=f"[CQ:image,url={host}/a][CQ:image,url={host}/moved]&#91;CQ:image,url={host}/b&#93;")
            picture, moved = (await heard.next()).media
            assert (await adapter.fetch(picture, 9), asked) == (None, [])
            monkeypatch.setattr("adapters.onebot.pictures.PICTURE_HOSTS", ["127.0.0.1"])
            fetched = [await adapter.fetch(*call) for call in ((picture, 9), (picture, 8), (moved, 9))]
            assert (fetched, asked) == ([b"a picture", None, None], ["/a", "/a", "/moved"])
            held = {moved.source: b"held"}
            await adapter.send(Outgoing(chat=server.group, text="see", media=(picture, moved), pictures=held))
            await until(lambda: len(server.sent) == 2)
    files = [segment["data"]["file"].removeprefix("base64://") for segment in server.sent[1].raw["message"]]
    assert list(map(base64.b64decode, files)) == [b"a picture", b"held"]


async def test_thumbs_count_in_each_programs_form(server):
    server.make_admin("管理")
    async with listening(OneBotAdapter(server.settings())) as heard:
        server.react("-5", 66)
        server.react("-5", 77, is_add=False)
        server.notice("group_msg_emoji_like", 0, message_id=-5, likes=[{"emoji_id": "77", "count": 1}])
        server.notice("reaction", 0, message_id=-5, operator_id=7, code="77", sub_type="remove")
        server.react("-5", 77, "管理")
        server.react("-5", 76)
        server.notice("reaction", 0, message_id=-5, operator_id=7, code=str(ord("👎")), sub_type="add")
        seen = [await heard.next() for _ in range(3)]
    assert [(type(one), one.from_admin) for one in seen] == [
        (ThumbedDown, True),
        (ThumbedUp, False),
        (ThumbedDown, False),
    ]
    assert (seen[2].message_id, seen[2].member) == ("-5", "7")


async def test_robots_and_the_group_steward_are_no_members(server):
    server.robots.add(server.member_id("小冰"))
    async with listening(OneBotAdapter(server.settings())) as heard:
        server.say("欢迎", "Q群管家", user_id=2854196310)
        server.say("你好", "小冰")
        server.say("你好", "老李")
        assert [(await heard.next()).from_bot for _ in range(3)] == [True, True, False]


async def test_essence_messages_and_announcements_are_pins(server):
    said, elsewhere = server.say("八点半上班", "老李"), server.say("别处的话", group=server.other_group)
    server.announce("周一 停水\n周二恢复")
    async with listening(OneBotAdapter(server.settings())) as heard:
        standing = await heard.next()
        for message_id, sub_type in ((elsewhere, "add"), (said, "delete"), (said, "add")):
            server.notice("essence", 1, message_id=int(message_id), sub_type=sub_type)
        essence = await heard.next()
        server.announce("改为周三")
        await until(lambda: any(isinstance(one, Pinned) and one.message.text == "改为周三" for one in heard.events))
    assert (standing.message.text, standing.by_admin) == ("周一 停水\n周二恢复", True)
    assert (essence.message.id, essence.by_admin, essence.message.from_admin) == (said, True, False)


@pytest.mark.parametrize("muted", [OneBotServer.me, 0])
async def test_a_muted_account_does_not_try_to_speak(server, caplog, muted):
    async with listening(adapter := OneBotAdapter(server.settings())) as heard:
        server.notice("group_ban", muted, sub_type="ban", duration=600 if muted else -1)
        await until(lambda: "muted in group 1001" in caplog.text)
        with pytest.raises(SendFailed, match="muted"):
            await adapter.send(Outgoing(chat=server.group, text="lost"))
        server.notice("group_ban", muted, sub_type="lift_ban", duration=0)
        server.notice("group_ban", 5, sub_type="ban", duration=600)
        server.notice("group_decrease", 5, sub_type="disband")
        assert await heard.next() == BotRemoved(server.group)
        await adapter.send(Outgoing(chat=server.group, text="free"))
    assert [sent.text for sent in server.sent] == ["free"]
    server.muted = True
    assert "muted in group" in (await adapter.check())[-1].text


@pytest.mark.parametrize(
    ("path", "headers"), [("/onebot/v11/ws", {"Authorization": "Bearer {}"}), ("/?access_token={}", {})]
)
async def test_the_reverse_websocket_takes_only_a_program_with_the_token(server, path, headers):
    address = f"127.0.0.1:{free_port()}"

    def connect(token, **more):
        given = {name: value.format(token) for name, value in headers.items()}
        return asyncio.to_thread(server.connect_to, f"ws://{address}{path.format(token)}", given | more)

    adapter = OneBotAdapter(server.settings(url="", listen=address))
    async with listening(adapter, connected=False) as heard:
        for text in ("hello", "again"):
            await until(lambda: "has connected" in adapter.state.text)
            for token, more in (("", {}), ("wrong", {}), (server.token, {"X-Client-Role": "Event"})):
                with pytest.raises(InvalidStatus):
                    await connect(token, **more)
            hang_up = await connect(server.token)
            await until(lambda: adapter.state.ok)
            server.say(text)
            assert (await heard.next()).text == text
            assert await adapter.send(Outgoing(chat=server.group, text=text))
            assert "cannot listen" in (await adapter.check())[0].text
            await asyncio.to_thread(hang_up)


async def test_the_reverse_websocket_needs_a_token_and_the_check_says_when_nothing_connects(server, monkeypatch):
    monkeypatch.setattr("adapters.onebot.adapter.CHECK_SECONDS", 0.01)
    reverse = {"url": "", "listen": f"127.0.0.1:{free_port()}"}
    with pytest.raises(UserError, match=r"onebot\.token"):
        OneBotAdapter(server.settings(**reverse, token=""))
    (finding,) = await OneBotAdapter(server.settings(**reverse)).check()
    assert (finding.ok, f"ws://{reverse['listen']}" in finding.text) == (False, True)


async def test_a_message_has_its_groups_name_and_its_senders_role(server):
    server.make_admin("管理")
    async with listening(adapter := OneBotAdapter(server.settings())) as heard:
        server.say("a", "管理")
        server.say("b", "管理", sub_type="anonymous", anonymous={"id": 5, "name": "大力鬼王"})
        named, anonymous = await heard.next(), await heard.next()
        assert await adapter.is_admin(server.group, named.sender_id)
        assert not await adapter.is_admin(server.other_group, named.sender_id)
    assert (named.group_name, named.sender, named.from_admin) == ("群 1001", "管理", True)
    assert (anonymous.sender, anonymous.from_admin) == ("大力鬼王", False)


async def test_notices_come_through_and_the_rest_does_not(server):
    async with listening(OneBotAdapter(server.settings())) as heard:
        server.push_raw("not json")
        server.push(post_type="message", message_type="group", group_id=1001)
        server.say("a private message from a member", message_type="private", sub_type="group")
        server.say("its own", user_id=server.me)
        server.notice("group_decrease", 5, sub_type="leave")
        server.notice("group_increase", server.me)
        server.join("新人")
        server.recall("9")
        server.ban("新人")
        server.remove_bot()
        assert [type(await heard.next()) for _ in range(5)] == [BotAdded, Joined, Recalled, Banned, BotRemoved]


async def test_cq_code_in_an_answer_is_sent_as_text(server):
    async with listening(adapter := OneBotAdapter(server.settings())):
        sent_id = await adapter.send(Outgoing(chat=server.group, text="[CQ:at,qq=all]", reply_to="3"))
        await adapter.retract(server.group, sent_id)
        server.muted = True
        with pytest.raises(SendFailed):
            await adapter.send(Outgoing(chat=server.group, text="muted"))
    (sent,) = server.sent
    assert (sent.text, sent.pings, sent.reply_to, server.deleted) == ("[CQ:at,qq=all]", [], "3", [sent.id])


async def test_it_reconnects_and_notices_an_offline_account(server):
    async with listening(adapter := OneBotAdapter(server.settings())) as heard:
        server.stop()
        await until(lambda: not adapter.state.ok)
        server.start()
        await until(lambda: adapter.state.ok)
        server.say("back")
        assert (await heard.next()).text == "back"
        server.push(post_type="meta_event", meta_event_type="heartbeat", status={"online": False})
        await until(lambda: "offline" in adapter.state.text)


@pytest.mark.parametrize("in_a_frame", [False, True])
async def test_a_wrong_token_is_named(in_a_frame):
    with OneBotServer(in_a_frame) as server, pytest.raises(UserError, match=r"onebot\.token"):
        async with listening(OneBotAdapter(server.settings(token="wrong"))):
            pass


async def test_the_check_lists_groups_and_says_when_none_is_served(server):
    findings = await OneBotAdapter(server.settings(groups=[])).check()
    assert "group 1001 (群 1001) is not listed" in [finding.text for finding in findings]
    assert not findings[-1].ok
    assert "onebot.groups" in findings[-1].text
