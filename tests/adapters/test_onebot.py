import pytest

from adapters.base import BotAdded, BotRemoved, Outgoing, SendFailed
from adapters.onebot import OneBotAdapter
from adapters.onebot.segments import read_words
from core.chat.events import Banned, Joined, Recalled
from core.chat.message import Kind, Mention
from core.errors import UserError
from tests.adapters.listening import hurry, listening
from tests.servers.far_end import until
from tests.servers.onebot import OneBotServer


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
