import asyncio
import html
import subprocess
import time

import pytest

from adapters.base import BotRemoved, Outgoing, SendFailed
from adapters.wechat import WeChatAdapter
from core.chat.events import Banned, Joined, Pinned, Recalled
from core.chat.message import Kind, Media, Mention, Quote
from core.errors import UserError
from tests.adapters.listening import hurry, listening
from tests.servers.far_end import until
from tests.servers.wechat import RECALLED, WeChatServer


@pytest.fixture(autouse=True)
def no_pauses(monkeypatch):
    hurry(monkeypatch, "wechat")


@pytest.fixture
def server():
    with WeChatServer() as running:
        yield running


def adapter_for(server, shown=None, **changes):
    return WeChatAdapter(server.settings(**changes), (shown if shown is not None else []).append)


async def test_a_message_has_the_rooms_name_the_senders_alias_and_their_role(server):
    server.make_admin("小红")
    server.order(know={"aliases": {server.member_id("小红"): "3-502 小红"}})
    async with listening(adapter_for(server)) as heard:
        server.say("物业几点上班", "小红")
        server.say("八点半", "老李")
        first, second = await heard.next(), await heard.next()
    assert (first.group_name, first.sender, first.text) == ("群 1001@chatroom", "3-502 小红", "物业几点上班")
    assert (first.from_admin, second.from_admin, second.sender) == (True, False, "老李")


async def test_seconds_and_milliseconds_give_the_same_time(server):
    now = int(time.time())
    async with listening(adapter_for(server)) as heard:
        server.say("a", timestamp=now)
        server.say("b", timestamp=now * 1000)
        assert [(await heard.next()).time.timestamp() for _ in range(2)] == [now, now]


async def test_quotes_and_mentions_are_set_apart(server):
    async with listening(adapter_for(server)) as heard:
        asked = server.say(server.bot_mention + "几点上班", "小红")
        server.say(server.mention("小红") + "八点半", "老李", reply_to=asked)
        question, answer = await heard.next(), await heard.next()
    assert (question.text, question.to_bot) == ("几点上班", True)
    assert answer.quote == Quote("小红", question.text)
    assert (answer.mentions, answer.to_bot) == ((Mention("@小红", server.member_id("小红")),), False)


async def test_only_members_group_messages_and_real_recalls_come_through(server):
    async with listening(adapter_for(server)) as heard:
        server.say("a private message", roomId="", listenerId=server.me)
        server.say("its own", talkerId=server.me)
        server.say('<sysmsg type="pat"><newmsgid>1</newmsgid></sysmsg>', type=RECALLED)
        server.order(emit="error", payload={"data": "anything"})
        server.say("<msg><img/></msg>", type=6)
        server.recall("77")
        server.say("78", type=RECALLED)
        picture, *recalls = [await heard.next() for _ in range(3)]
    assert (picture.kind, picture.text) == (Kind.PHOTO, "")
    assert [(type(recall), recall.message_id) for recall in recalls] == [(Recalled, "77"), (Recalled, "78")]


async def test_joins_and_removals(server):
    async with listening(adapter_for(server)) as heard:
        server.join("新人")
        server.ban("新人")
        server.remove_bot()
        assert [type(await heard.next()) for _ in range(3)] == [Joined, Banned, BotRemoved]


async def test_the_qr_code_is_shown_once_and_a_logout_is_reported():
    shown = []
    with WeChatServer(logged_in=False) as server:
        async with listening(adapter := adapter_for(server, shown), connected=False):
            await until(lambda: "log in" in adapter.state.text)
            for _ in range(2):
                server.order(emit="scan", payload={"qrcode": "the-code", "status": 2})
            server.order(login=True)
            await until(lambda: adapter.state.ok)
            server.order(emit="logout", payload={"contactId": server.me, "data": ""})
            await until(lambda: "logged out" in adapter.state.text)
    assert shown == ["the-code"]


async def test_it_reconnects_and_never_stops_the_puppet(server):
    async with listening(adapter := adapter_for(server)) as heard:
        server.stop()
        await until(lambda: not adapter.state.ok)
        with pytest.raises(SendFailed):
            await adapter.send(Outgoing(chat=server.group, text="lost"))
        await asyncio.to_thread(server.start)
        await until(lambda: adapter.state.ok)
        server.say("back")
        assert (await heard.next()).text == "back"
    assert {"stopped": True} not in server.news


async def test_a_send_pings_nobody_and_can_be_recalled(server):
    async with listening(adapter := adapter_for(server)):
        sent_id = await adapter.send(Outgoing(chat=server.group, text="问 @所有人\u2005"))
        await adapter.retract(server.group, sent_id)
        server.order(know={"withoutIds": {}})
        await until(lambda: server.deleted)
        await adapter.check()
        assert await adapter.send(Outgoing(chat=server.group, text="no id")) is None
    assert (server.sent[0].pings, server.deleted) == ([], [server.sent[0].id])


async def test_a_wrong_token_is_named_and_not_shown(server):
    with pytest.raises(UserError, match=r"wechat\.token") as raised:
        async with listening(adapter_for(server, token="puppet_wrong")):
            pass
    assert "puppet_wrong" not in str(raised.value)


async def test_a_second_reader_is_told_why_it_gets_nothing(server):
    async with listening(adapter_for(server)), listening(second := adapter_for(server), connected=False):
        await until(lambda: "another program" in second.state.text)


async def test_the_check_lists_every_groups_id(server):
    findings = await adapter_for(server, groups=[server.group, "9@chatroom"]).check()
    assert [(finding.ok, finding.text.split(". ")[0]) for finding in findings[1:]] == [
        (True, "group 1001@chatroom (群 1001@chatroom) is served"),
        (True, "group 1002@chatroom (群 1002@chatroom) is not listed"),
        (False, "the account is not in group 9@chatroom"),
    ]


async def test_the_built_in_key_is_accepted_on_loopback_only(server, monkeypatch):
    for tls in (None, True):
        assert (await adapter_for(server, tls=tls).check())[0].ok
    monkeypatch.setattr("adapters.wechat.tls.is_loopback", lambda _: False)
    (refused,) = await adapter_for(server).check()
    assert (refused.ok, "built-in key" in refused.text) == (False, True)


async def test_plaintext_needs_no_setting_on_loopback_only(monkeypatch):
    with WeChatServer(plaintext=True) as server:
        assert [(await adapter_for(server, tls=tls).check())[0].ok for tls in (None, True)] == [True, False]
        monkeypatch.setattr("adapters.wechat.tls.is_loopback", lambda _: False)
        assert [(await adapter_for(server, tls=tls).check())[0].ok for tls in (None, False)] == [False, True]


async def test_the_check_says_when_ids_change_at_each_login(server):
    assert all(finding.ok for finding in await adapter_for(server).check())
    server.order(know={"rooms": {"@@5f0c": {"topic": "web", "adminIdList": []}}})
    last = (await adapter_for(server).check())[-1]
    assert (last.ok, "new ids at each login" in last.text) == (False, True)


async def test_what_puppets_hand_on_as_xml(server):
    recall = '<sysmsg type="revokemsg"><revokemsg><oldmsgid>1</oldmsgid><msgid>79</msgid></revokemsg></sysmsg>'
    quoted = "<refermsg><type>1</type><displayname>小红</displayname><content>A&amp;B 几点</content></refermsg>"
    quoting = f'<?xml version="1.0"?>\n<msg><appmsg><title>八点半</title><type>57</type>{quoted}</appmsg></msg>'
    card = "<msg><appmsg><type>87</type><textannouncement>周一停水</textannouncement></appmsg></msg>"
    notice = "<sysmsg><mmchatroombarannouncememt><content>周一停水</content></mmchatroombarannouncememt></sysmsg>"
    async with listening(adapter_for(server)) as heard:
        server.say(recall, type=RECALLED)
        server.say(html.escape(recall) + "<br/>", type=RECALLED)
        server.say(quoting, type=0)
        server.say("a notice", type=18)
        server.say(card, type=10)
        server.say(notice, type=RECALLED)
        server.say(notice)
        plain, escaped, reply, *pins, typed = [await heard.next() for _ in range(6)]
    assert (plain.message_id, escaped.message_id) == ("79", "79")
    assert (reply.kind, reply.text, reply.quote) == (Kind.TEXT, "八点半", Quote("小红", "A&B 几点"))
    assert [(type(pin), pin.message.text, pin.by_admin) for pin in pins] == [
        (Pinned, "周一停水", False),
        (Pinned, "周一停水", True),
    ]
    assert typed.text == notice


async def test_media_are_fetched_sent_again_and_recalled(server):
    async with listening(adapter := adapter_for(server)) as heard:
        server.say("", type=6, picture="a picture")
        place_id = server.say("", type=8)
        (picture,), (place,) = (await heard.next()).media, (await heard.next()).media
        assert [await adapter.fetch(picture, limit) for limit in (9, 8)] == [b"a picture", None]
        media = (picture, Media(Kind.FILE, "wechat:forgotten"), place)
        sent_id = await adapter.send(
            Outgoing(chat=server.group, text="see", media=media, pictures={picture.source: b"held"})
        )
        await until(lambda: {"forwarded": place_id, "chat": server.group} in server.news)
        assert (place.kind, {"file": "held", "chat": server.group} in server.news) == (Kind.LOCATION, True)
        await adapter.retract(server.group, sent_id)
        await until(lambda: len(server.deleted) == 3)


async def test_tls_trusts_the_ca_file_and_nothing_else(tmp_path):
    certificate, key = tmp_path / "cert.pem", tmp_path / "key.pem"
    make = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=puppet -addext subjectAltName=DNS:puppet"
    await asyncio.to_thread(subprocess.run, [*make.split(), "-out", certificate, "-keyout", key], check=True)
    with WeChatServer(certificate=certificate, key=key) as server:
        (refused,) = await adapter_for(server, tls=True).check()
        async with listening(adapter_for(server, ca_file=certificate, server_name="puppet")) as heard:
            server.say("over TLS")
            assert (await heard.next()).text == "over TLS"
    assert not refused.ok
    assert "wechat.ca_file" in refused.text
