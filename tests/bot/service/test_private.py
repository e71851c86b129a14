"""Private chats on Telegram, through the whole bot: search, the digest and its buttons, and word of an outage."""

import asyncio
from datetime import timedelta

import pytest

from bot.clock import local_now
from bot.service.digests import Digests
from bot.service.outages import Outages
from core.store.subscribers import told_outages
from tests.bot.service.live import live
from tests.chat import HOURS, HOURS_ANSWER
from tests.entries import pairs, put, wordings
from tests.servers.far_end import until
from tests.servers.onebot import OneBotServer

DIGEST, DONE, DOWN = "the week of", "done already", "cut off from"
KEY = "Where do I get a new key?"


class Clock:
    """That of the digests and the outages."""

    def __init__(self, monkeypatch):
        self._ahead, self._checks = timedelta(), {Digests: 0, Outages: 0}
        for module, kind, method in (("digests", Digests, "_send_if_due"), ("outages", Outages, "_check_all")):
            monkeypatch.setattr(f"bot.service.{module}.local_now", self.now)
            monkeypatch.setattr(f"bot.service.{module}.CHECK_SECONDS", 0.03)
            monkeypatch.setattr(kind, method, self._counting(kind, getattr(kind, method)))
        monkeypatch.setattr("bot.service.digests.CONNECTING_SECONDS", 0.03)

    def now(self):
        return local_now() + self._ahead

    async def wait(self, kind=Digests, **duration):
        """Returns when a whole check has been made at the new time."""
        self._ahead += timedelta(**duration)
        before = self._checks[kind]
        await until(lambda: self._checks[kind] > before + 1)

    def _counting(self, kind, check):
        async def counted(*arguments):
            await check(*arguments)
            self._checks[kind] += 1

        return counted


@pytest.fixture
def clock(monkeypatch):
    return Clock(monkeypatch)


@pytest.fixture
def telegram(telegram):
    telegram.make_admin("Ann")
    return telegram


async def answer_to(bot, act):
    before = len(bot.server.sent)
    act()
    return (await until(lambda: bot.server.sent[before:]))[0]


async def write(bot, text, sender="Ann", **more):
    return await answer_to(bot, lambda: bot.server.say_privately(text, sender, **more))


async def press(bot, sent, label, sender="Ann"):
    return await answer_to(bot, lambda: bot.server.press(sent, label, sender))


async def add(bot, *texts, group=None, **fields):
    return await bot.read(lambda found: put(found, *texts, **{"time": local_now(), **fields}), group)


async def test_a_member_searches_their_own_groups_and_only_while_in_them(models, telegram):
    async with live(models, telegram) as bot:
        telegram.join("Bob")
        await bot.settled()
        await bot.settled(telegram.other_group)
        await add(bot, HOURS, HOURS_ANSWER)
        await add(bot, HOURS, "别的群九点上班", group=telegram.other_group)
        found = await write(bot, HOURS, "Bob")
        assert HOURS_ANSWER in found.text
        assert "reply_markup" not in found.raw
        assert "no entry" in (await write(bot, "kernel panic", "Bob")).text
        assert "in the group" in (await write(bot, "/drop 1", "Bob")).text
        assert "for a group's admins" in (await write(bot, "/digest", "Bob")).text
        telegram.fail("getChatMember", times=2)
        assert "cannot find you" in (await write(bot, "/faq", "Bob")).text
        telegram.leave("Bob")
        assert "你我都在的群" in (await write(bot, HOURS, "Bob")).text
    assert telegram.sent_with("上班") == [found]


async def test_the_digest_goes_once_a_week_to_current_admins_who_opened_a_chat(models, telegram, clock):
    for name in ("Silent", "Demoted", "Stopped"):
        telegram.make_admin(name)
    async with live(models, telegram) as bot:
        await bot.settled()
        for name in ("Ann", "Demoted", "Stopped", "Bob"):
            await write(bot, "/start", name)
        await write(bot, "/digest off", "Stopped")
        telegram.demote("Demoted")
        await add(bot, KEY, time=clock.now() + timedelta(days=5))
        await clock.wait(days=0)
        assert not telegram.sent_with(DIGEST)
        await clock.wait(days=7)
    async with live(models, telegram):
        await clock.wait(days=0)
    assert [(sent.chat, KEY in sent.text) for sent in telegram.sent_with(DIGEST)] == [(telegram.member_id("Ann"), True)]


async def test_an_empty_week_sends_nothing_and_a_button_stops_the_rest(models, telegram, clock):
    async with live(models, telegram) as bot:
        await bot.settled()
        await write(bot, "/start")
        await clock.wait(days=7)
        assert not telegram.sent_with(DIGEST)
        await add(bot, KEY, held="At the desk")
        await clock.wait(days=7)
        await clock.wait(days=7)
        (digest,) = telegram.sent_with(DIGEST)
        for _ in range(2):
            stopped = await press(bot, digest, "Stop")
        await add(bot, "Is there wifi?", held="Yes")
        await clock.wait(days=7)
        assert len(telegram.sent_with(DIGEST)) == 1
        await press(bot, stopped, "Get the weekly")
        await clock.wait(days=7)
        assert len(telegram.sent_with(DIGEST)) == 2


async def test_a_digest_waits_while_the_admins_cannot_be_looked_up(models, telegram, clock):
    async with live(models, telegram) as bot:
        await bot.settled()
        await write(bot, "/start", language="zh-hans")
        await add(bot, KEY, held="At the desk")
        telegram.fail("getChatAdministrators", times=3)
        await clock.wait(days=7)
        assert KEY in (await bot.hear("待审核：1 条")).text


async def test_each_button_acts_once_and_can_be_undone(models, telegram):
    async with live(models, telegram) as bot:
        await bot.settled()
        await add(bot, "Is there wifi?", held="Yes")
        await add(bot, "Where is the pool?", "Block B", time=local_now() - timedelta(days=365))
        await add(bot, "Is there a gym?", "No")
        digest = await write(bot, "/digest")
        for label in ("1 Approve", "2 Still true", "3 Delete"):
            done = await press(bot, digest, label)
            assert DONE in (await press(bot, digest, label)).text
        assert DONE in (await press(bot, digest, "1 Reject")).text
        assert await bot.read(pairs) == {"Is there wifi?": "Yes", "Where is the pool?": "Block B"}
        assert await bot.read(lambda group: len(group.undo)) == 3
        assert (await press(bot, done, "Undo")).text == "Undone."
        assert DONE in (await press(bot, done, "Undo")).text
        telegram.demote("Ann")
        assert "Only that group's admins" in (await press(bot, digest, "3 Delete")).text
        assert (await bot.read(pairs))["Is there a gym?"] == "No"


async def test_a_probable_repeat_becomes_a_wording_or_an_unanswered_question(models, telegram):
    async with live(models, telegram) as bot:
        await bot.settled()
        known = await add(bot, KEY, "At the desk")
        await add(bot, "Lost my key, what now?", like=known.id, times_asked=2)
        await add(bot, "Where do I get a lock?", like=known.id)
        digest = await write(bot, "/digest")
        await press(bot, digest, "1 Same")
        await press(bot, digest, "2 Another")
        for label in ("1 Same", "1 Another", "2 Same", "2 Another"):
            assert DONE in (await press(bot, digest, label)).text
        assert await bot.read(lambda group: wordings(group, known.id)) == [KEY, "Lost my key, what now?"]
        assert "1. Where do I get a lock?" in (await write(bot, "/unanswered")).text


async def test_a_long_proposal_is_opened_before_it_is_approved(models, telegram):
    async with live(models, telegram) as bot:
        await bot.settled()
        await add(bot, "Is there wifi?", held="Yes")
        await add(bot, KEY, held="Ask at the desk. " * 20 + "Bring your passport.", times_asked=2)
        card = await press(bot, await write(bot, "/digest"), "1 Open")
        assert "passport" in card.text
        await press(bot, card, "Approve")
        assert list(await bot.read(pairs)) == [KEY]


async def test_an_answer_is_typed_in_reply_to_a_prompt_and_obeys_forget(models, telegram):
    async with live(models, telegram) as bot:
        await bot.settled()
        await add(bot, KEY)
        digest = await write(bot, "/digest")
        lost = await press(bot, digest, "1 Answer")
    async with live(models, telegram) as bot:
        assert "Nothing was saved" in (await write(bot, "At the desk", reply_to=lost.id)).text
        prompt = await press(bot, digest, "1 Answer")
        assert prompt.raw["reply_markup"]["force_reply"]
        await write(bot, "kernel panic")
        assert await bot.read(pairs) == {}
        await write(bot, "At the desk", reply_to=prompt.id)
        assert await bot.read(pairs) == {KEY: "At the desk"}
        await answer_to(bot, lambda: telegram.say("/forget", "Ann"))
        assert await bot.read(pairs) == {}


async def test_admins_hear_once_of_another_platforms_outage(models, telegram, clock):
    with OneBotServer() as qq:
        pass
    async with live(models, telegram, qq, connected=False) as bot:
        await bot.settled()
        await write(bot, "/start")
        await write(bot, "/start", "Bob")
        await clock.wait(Outages, minutes=55)
        assert not telegram.sent_with(DOWN)
        await clock.wait(Outages, minutes=6)
        await clock.wait(Outages, hours=2)
    async with live(models, telegram, qq, connected=False):
        await clock.wait(Outages, hours=0)
        await clock.wait(Outages, hours=2)
    assert [(sent.chat, "QQ" in sent.text) for sent in telegram.sent_with(DOWN)] == [(telegram.member_id("Ann"), True)]


async def test_telegrams_own_outage_is_told_when_it_ends(models, telegram, clock, caplog):
    async with live(models, telegram) as bot:
        await bot.settled()
        await write(bot, "/start")
        await asyncio.to_thread(telegram.stop)
        await until(lambda: "cannot reach Telegram" in caplog.text)
        await clock.wait(Outages, hours=0)
        await clock.wait(Outages, hours=3)
        telegram.start()
        assert "3 h, and am back" in (await bot.hear(DOWN)).text
        await clock.wait(Outages, hours=2)
        assert await told_outages(bot.store.database) == set()
    assert len(telegram.sent_with(DOWN)) == 1


async def test_a_listening_group_is_searched_only_by_its_admins_and_searches_have_a_rate(models, telegram, monkeypatch):
    monkeypatch.setattr("bot.service.private.SEARCHES_A_MINUTE", 1)
    async with live(models, telegram) as bot:
        telegram.join("Bob")
        await bot.settled()
        await add(bot, HOURS, HOURS_ANSWER)
        telegram.say("/mode listen", "Ann")
        await bot.eventually(lambda group: group.profile.modes)
        await until(lambda: telegram.sent_with("listen"))
        assert HOURS_ANSWER in (await write(bot, HOURS)).text
        assert HOURS_ANSWER not in (await write(bot, HOURS, "Bob")).text
        assert "too many" in (await write(bot, "gym", "Bob")).text
