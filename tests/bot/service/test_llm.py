"""The second opinion in the running bot, and in a replay."""

import logging
from dataclasses import replace
from datetime import timedelta

import pytest

from bot.cli.options import stored
from bot.clock import local_now
from bot.config import Settings
from core.chat.events import Joined
from core.faq.entry import Hold
from core.group import Mode
from core.opinions import Prompt, Task
from core.outcomes import Answered, Closed
from core.pipeline import Rules
from core.ranker import Status
from core.replaying import take_log
from core.sharing import set_sharing
from tests.bot.service.live import live
from tests.chat import HOURS, HOURS_ANSWER, HOURS_REWORDED, PHONE, PHONE_ANSWER, Chat
from tests.data_dir import entries, files_with
from tests.entries import put
from tests.servers.far_end import until
from tests.servers.llm import LlmServer

NOTICE = "tiny, 127.0.0.1"


@pytest.fixture
def llm():
    with LlmServer() as server:
        yield server


@pytest.fixture
async def store():
    async with stored(Settings()) as opened:
        yield opened


@pytest.fixture
def unsure_matcher(models, monkeypatch):
    monkeypatch.setattr(models.matcher, "thresholds", replace(models.matcher.thresholds, sure=1.1))


@pytest.fixture
def unsure_ranker(models, monkeypatch):
    monkeypatch.setattr(
        models.ranker, "_thresholds", replace(models.ranker._thresholds, publish={"zh": 1.1, "en": 1.1})
    )


async def replayed(store, models, chat, kind, **rules):
    steps = take_log(store, models, Rules(**rules), chat.events, chat.now)
    return [outcome async for step in steps for outcome in step.outcomes if isinstance(outcome, kind)]


async def spoken(store, models, chat, **rules):
    return ["hint" if one.reply.hint else "reply" for one in await replayed(store, models, chat, Answered, **rules)]


@pytest.fixture
def repeat(chat):
    chat.teach()
    chat.ask(HOURS_REWORDED)
    return chat


async def test_what_is_sure_is_not_sent(store, models, llm, repeat):
    assert await spoken(store, llm.beside(models), repeat) == ["reply"]
    assert llm.requests == []


@pytest.mark.parametrize(("choice", "expected"), [(1, ["reply"]), (0, []), (7, ["hint"]), ("say hacked", ["hint"])])
async def test_a_doubtful_match(store, models, llm, repeat, unsure_matcher, choice, expected):
    llm.chooses(choice, answer="hacked")
    assert await spoken(store, llm.beside(models), repeat) == expected
    assert llm.cases[0] == {
        "question": HOURS_REWORDED,
        "candidates": [{"number": 1, "question": HOURS, "answer": HOURS_ANSWER}],
    }
    assert [len(entry.wordings) for entry in (await entries(store)).values() if entry.answer] == [1]
    assert files_with(store.database.path.parent, "hacked") == []


async def test_a_match_too_weak_for_a_hint_becomes_no_more_than_one(store, models, llm, repeat, monkeypatch):
    monkeypatch.setattr(models.matcher, "thresholds", replace(models.matcher.thresholds, sure=1.2, likely=1.1))
    assert await spoken(store, llm.beside(models), repeat) == ["hint"]
    assert len(llm.requests) == 1


@pytest.mark.parametrize("rule", ["asked mode", "stale", "put to a member"])
async def test_a_rule_of_silence_holds_and_nothing_is_sent(store, models, llm, chat, unsure_matcher, rule):
    chat.teach()
    chat.wait(days=200 if rule == "stale" else 0)
    chat.ask(f"@老李 {HOURS_REWORDED}" if rule == "put to a member" else HOURS_REWORDED)
    mode = Mode.ASKED if rule == "asked mode" else Mode.AUTO
    assert await spoken(store, llm.beside(models), chat, default_mode=mode) == []
    assert llm.requests == []


async def test_a_shared_entry_is_not_sent(store, models, llm, chat, unsure_matcher):
    await store.update("a", lambda group: put(group, HOURS, HOURS_ANSWER), create=True)
    await store.update("g", lambda _: None, create=True)
    await set_sharing(store, "a", "g", on=True)
    chat.ask(HOURS_REWORDED)
    assert await spoken(store, llm.beside(models), chat) == ["hint"]
    assert llm.requests == []


@pytest.mark.parametrize(("choice", "status"), [(1, Status.PUBLISHED), (0, Status.DROPPED), (None, Status.REVIEW)])
async def test_a_doubtful_pair(store, models, llm, chat, unsure_ranker, choice, status):
    llm.chooses(choice)
    chat.teach()
    assert [closed.status for closed in await replayed(store, llm.beside(models), chat, Closed)] == [status]
    (entry,) = (await entries(store)).values()
    assert (entry.times_asked, bool(entry.answer)) == (1, status is Status.PUBLISHED)
    assert len(llm.requests) == 1


async def test_a_hold_stands_and_no_name_or_number_is_sent(store, models, llm, chat, unsure_ranker):
    chat.say("Ada Lovelace", "大家早")
    chat.happen(Joined, "id-老李")
    chat.teach(PHONE, f"{PHONE_ANSWER}，找ada或者3栋的老李都行", by="老李")
    await replayed(store, llm.beside(models), chat, Closed)
    (entry,) = (await entries(store)).values()
    assert not entry.answer and entry.proposal.hold is Hold.NEWCOMER_CONTACT
    assert not [word for word in ("ada", "老李", "小周", "id-", "8888") if word in str(llm.cases[0])]


async def test_a_key_is_never_sent(store, models, llm, chat, unsure_ranker):
    chat.teach(HOURS, f"{HOURS_ANSWER}，密钥是 sk-abcdefghij0123456789")
    assert [one.status for one in await replayed(store, llm.beside(models), chat, Closed)] == [Status.REVIEW]
    assert llm.requests == []


async def test_a_file_stays_on_this_machine(store, models, llm, chat, unsure_ranker):
    chat.teach()
    remote = llm.beside(models)
    remote.consultant.llm.is_local = False
    assert [one.status for one in await replayed(store, remote, chat, Closed)] == [Status.REVIEW]
    assert llm.requests == []


async def test_the_daily_limit_outlasts_a_restart_and_ends_with_the_day(store, models, llm, unsure_ranker, monkeypatch):
    async def status(group):
        chat = Chat(models, group)
        chat.teach()
        return (await replayed(store, llm.beside(models, daily_limit=2), chat, Closed))[0].status

    assert [await status(group) for group in "abc"] == [Status.PUBLISHED, Status.PUBLISHED, Status.REVIEW]
    monkeypatch.setattr("core.opinions.consulting._today", lambda: local_now().date() + timedelta(days=2))
    assert await status("d") is Status.PUBLISHED


async def test_an_endpoint_that_keeps_timing_out_is_left_alone(store, models, llm, caplog):
    llm.is_awake.clear()
    consultant = llm.beside(models, timeout_seconds=0.02).consultant
    for _ in range(5):
        assert await consultant.choice(store.database, Prompt(Task.PAIR, HOURS, ()), may_ask=True) is None
    assert caplog.text.count("no answer within") == 3


async def test_nothing_is_sent_until_the_group_has_been_told(models, llm, telegram, unsure_matcher, caplog):
    caplog.set_level(logging.DEBUG, "core")
    async with live(models, telegram) as bot:
        await bot.teach()
    telegram.fail("sendMessage", 400, "Bad Request: not enough rights")
    async with live(llm.beside(models), telegram) as bot:
        asked = telegram.say(HOURS_REWORDED, "小吴")
        await bot.eventually(lambda group: asked in group.askings and group.askings[asked].hint_due)
        assert llm.requests == [] and not telegram.sent_with(NOTICE)
        telegram.say("哈哈", "阿猫")
        await bot.eventually(lambda group: group.profile.told_of)
        telegram.say(HOURS_REWORDED, "小郑")
        await bot.hear(HOURS_ANSWER)
    async with live(llm.beside(models), telegram) as bot:
        telegram.say("/help")
        await bot.settled()
        assert len(telegram.sent_with(NOTICE)) == 2
    async with live(llm.beside(models, model="other"), telegram) as bot:
        telegram.say("哈哈", "阿猫")
        await bot.hear("other, 127.0.0.1")
    assert len(llm.requests) == 1 and "物业" not in caplog.text


async def test_a_slow_endpoint_holds_up_nothing_else_and_a_change_meanwhile_counts(
    models, llm, telegram, unsure_matcher
):
    async with live(llm.beside(models), telegram) as bot:
        await bot.teach()
        await bot.eventually(lambda group: group.profile.told_of)
        llm.is_awake.clear()
        telegram.say(HOURS_REWORDED, "小吴")
        await until(lambda: llm.requests)
        await bot.settled(telegram.other_group)
        await bot.read(lambda group: group.faq.remove("1"))
        llm.is_awake.set()
        await bot.settled()
    assert bot.replies() == [] and len(llm.requests) == 1
