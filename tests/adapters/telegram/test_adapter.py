import asyncio
import threading
import traceback
from contextlib import aclosing

import pytest

from adapters.base import Moved, Outgoing, SendFailed
from adapters.telegram import TelegramAdapter
from core.errors import UserError
from tests.adapters.listening import listening
from tests.servers.far_end import until
from tests.servers.telegram import TelegramServer

# The library warns of its own use of `retry_after`.
pytestmark = pytest.mark.filterwarnings("ignore:.*retry_after")


async def test_a_batch_is_confirmed_only_when_the_next_is_asked_for(telegram, adapter):
    telegram.say("hello")
    async with aclosing(adapter.events()) as batches:
        await anext(batches)
    assert telegram.unconfirmed == 1
    async with listening(adapter) as heard:
        assert (await heard.next()).text == "hello"
        await until(lambda: not telegram.unconfirmed)


async def test_the_empty_batch_comes_after_the_whole_backlog(telegram, adapter):
    for n in range(100):
        telegram.say(None, new_chat_title=str(n))
    for n in range(130):
        telegram.say(str(n))
    async with listening(adapter) as heard:
        await until(lambda: [] in heard.batches)
    assert [len(batch) for batch in heard.batches[:3]] == [100, 30, 0]


async def test_the_menu_is_set_in_each_language(telegram, heard):
    assert {code: menu[0]["description"] for code, menu in telegram.menus.items()} == {"": "Search", "zh": "搜索"}


async def test_an_outage_loses_nothing(telegram, heard):
    telegram.stop()
    await until(lambda: not heard.adapter.state.ok)
    assert "cannot reach Telegram" in heard.adapter.state.text
    telegram.say("meanwhile")
    telegram.start()
    assert (await heard.next()).text == "meanwhile"
    assert heard.adapter.state.ok


@pytest.mark.parametrize("method", ["getMe", "getUpdates"])
async def test_a_404_on_the_way_is_an_outage(telegram, adapter, method):
    telegram.fail(method, 404, "Not Found")
    telegram.say("hello")
    async with listening(adapter) as heard:
        assert (await heard.next()).text == "hello"


async def test_a_slow_admin_lookup_holds_up_no_other_group_and_loses_nothing(telegram, heard, monkeypatch):
    monkeypatch.setattr("adapters.lookups.TIMEOUT_SECONDS", 600)
    telegram.stalls[telegram.group] = threading.Event()
    telegram.make_admin("Ann")
    telegram.say("held", "Ann")
    for text in ("one", "two"):
        telegram.say(text, group=telegram.other_group)
        assert (await heard.next()).text == text
    assert telegram.unconfirmed == 4
    telegram.stalls[telegram.group].set()
    await until(lambda: not telegram.unconfirmed)
    assert [(one.text, one.from_admin) for one in heard.events[2:]] == [("held", True)]


async def test_a_webhook_is_named_and_left_alone(telegram, adapter):
    telegram.webhook = "https://example.com/hook"
    assert any("webhook" in finding.text and not finding.ok for finding in await adapter.check())
    async with listening(adapter, connected=False):
        await until(lambda: "webhook" in adapter.state.text)
    assert not telegram.calls_to("deleteWebhook")


async def test_a_reply_goes_to_its_topic_without_a_preview(telegram, adapter):
    sent_id = await adapter.send(Outgoing(chat=telegram.group, text="see https://a.example", topic="7", reply_to="9"))
    (sent,) = telegram.sent
    assert (sent.id, sent.topic, sent.reply_to) == (sent_id, "7", "9")
    assert sent.raw["link_preview_options"] == {"is_disabled": True}
    assert "parse_mode" not in sent.raw
    await adapter.retract(telegram.group, sent_id)
    assert telegram.deleted == [sent_id]


async def test_a_flooded_group_waits_and_holds_up_no_other(telegram, adapter):
    telegram.flood(retry_after=60)
    held = asyncio.create_task(adapter.send(Outgoing(chat=telegram.group, text="held")))
    await until(lambda: telegram.calls_to("sendMessage"))
    await adapter.send(Outgoing(chat=telegram.other_group, text="free"))
    assert [sent.text for sent in telegram.sent] == ["free"]
    assert held.cancel()


async def test_a_429_is_waited_out(telegram, adapter):
    telegram.flood(method="getUpdates")
    telegram.flood()
    await adapter.send(Outgoing(chat=telegram.group, text="once"))
    assert [sent.text for sent in telegram.sent] == ["once"]
    async with listening(adapter):
        assert adapter.state.ok


@pytest.mark.parametrize("failure", [{}, {"status": 403}, {"status": 429, "retry_after": 3600}])
async def test_any_other_failed_send_is_not_repeated(telegram, adapter, failure):
    telegram.fail("sendMessage", **failure)
    with pytest.raises(SendFailed):
        await adapter.send(Outgoing(chat=telegram.group, text="hello"))
    assert len(telegram.calls_to("sendMessage")) == 1


async def test_a_send_follows_an_upgrade_that_was_missed(telegram, heard):
    telegram.upgrade("-500", "-100500", announce=False)
    await heard.adapter.send(Outgoing(chat="-500", text="hello", reply_to="3"))
    assert [(sent.chat, sent.reply_to) for sent in telegram.sent] == [("-100500", None)]
    telegram.say("next", group="-100500")
    assert await heard.next() == Moved("-500", "-100500")


async def test_privacy_mode_is_logged_once_where_it_hides_messages(telegram, adapter, caplog):
    telegram.privacy_mode = True
    telegram.add_bot(telegram.other_group, admin=True)
    async with listening(adapter) as heard:
        await heard.next()
        for _ in range(2):
            telegram.say("/faq")
            await heard.next()
    (warning,) = [line for line in caplog.messages if "privacy" in line]
    assert telegram.group in warning
    assert "/setprivacy" in warning


async def test_check_tries_each_listed_group_and_consumes_nothing(telegram):
    telegram.privacy_mode = True
    telegram.add_bot("-1001", admin=True)
    telegram.remove_bot("-1003")
    telegram.upgrade("-4", "-1004")
    findings = await TelegramAdapter(telegram.settings(groups=["-1001", "-1002", "-1003", "-4"]), {}).check()
    assert [finding.ok for finding in findings] == [True, True, False, False, False]
    assert "/setprivacy" in findings[2].text
    assert "not in group -1003" in findings[3].text
    assert "-1004" in findings[4].text
    assert {method for method, _ in telegram.calls} == {"getMe", "getWebhookInfo", "getChatMember"}


@pytest.mark.parametrize("privacy_mode", [True, False])
async def test_check_names_privacy_mode_without_listed_groups(telegram, adapter, privacy_mode):
    telegram.privacy_mode = privacy_mode
    assert any("/setprivacy" in finding.text for finding in await adapter.check()) == privacy_mode


@pytest.mark.parametrize("token", ["1:wrong-secret", "wrong-secret"])
async def test_a_wrong_token_ends_it_with_one_line(telegram, caplog, token):
    caplog.set_level("DEBUG")
    adapter = TelegramAdapter(telegram.settings(token=token), {})
    with pytest.raises(UserError, match=r"telegram\.token") as raised:
        await anext(adapter.events())
    shown = [*traceback.format_exception(raised.value), caplog.text, repr(adapter), repr(await adapter.check())]
    assert "wrong-secret" not in "".join(shown)


async def test_an_error_that_repeats_the_url_shows_no_token(telegram, adapter, caplog):
    caplog.set_level("DEBUG")
    for method in ("getMe", "sendMessage"):
        telegram.fail(method, description=f"No route to /bot{telegram.token.replace(':', '%3A')}/{method}")
    async with listening(adapter):
        with pytest.raises(SendFailed) as raised:
            await adapter.send(Outgoing(chat=telegram.group, text="hello"))
    shown = caplog.text + "".join(traceback.format_exception(raised.value))
    assert "No route" in shown
    assert "the-secret-part" not in shown


async def test_requests_go_through_the_proxy(telegram, caplog):
    """The Bot API server takes absolute URLs too, so a second one can stand in for the proxy."""
    caplog.set_level("DEBUG")
    with TelegramServer() as proxy:
        settings = telegram.settings(proxy=f"http://me:proxy-secret@127.0.0.1:{proxy.port}")
        async with listening(TelegramAdapter(settings, {})) as heard:
            await heard.adapter.send(Outgoing(chat=telegram.group, text="hello"))
    assert proxy.sent
    assert proxy.calls_to("getUpdates")
    assert not telegram.calls
    assert "proxy-secret" not in caplog.text + repr(settings)


async def test_a_failing_socks_proxy_shows_no_password(telegram, caplog):
    caplog.set_level("DEBUG")
    async with await asyncio.start_server(lambda _, writer: writer.close(), "127.0.0.1") as proxy:
        url = f"socks5://me:proxy-secret@127.0.0.1:{proxy.sockets[0].getsockname()[1]}"
        (finding,) = await TelegramAdapter(telegram.settings(proxy=url), {}).check()
    assert "telegram.proxy" in finding.text
    assert "proxy-secret" not in caplog.text + finding.text
