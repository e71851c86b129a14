"""What must hold on every platform."""

import logging
from datetime import timedelta

import pytest

from bot.export import exported
from tests.bot.service.live import NO_ENTRY, REPLY, live
from tests.chat import HOURS, HOURS_ANSWER, HOURS_REWORDED, PHONE, PHONE_ANSWER
from tests.servers.far_end import until
from tests.servers.onebot import OneBotServer
from tests.servers.telegram import TelegramServer
from tests.servers.wechat import WeChatServer

NOTICE = "/忘记我"


@pytest.fixture(params=[TelegramServer, WeChatServer, OneBotServer], ids=lambda kind: kind.name)
def server(request):
    with request.param() as running:
        running.make_admin("群主")
        yield running


@pytest.fixture
async def bot(models, server):
    async with live(models, server) as running:
        yield running


async def test_a_repeat_is_answered_in_its_own_group_only_and_nothing_private_is_logged(bot, server, caplog):
    for package in ("adapters", "bot", "core"):
        caplog.set_level(logging.DEBUG, package)
    await bot.teach()
    server.say(HOURS_REWORDED, "小吴", group=server.other_group)
    await bot.settled(server.other_group)
    server.say(HOURS_REWORDED, "小吴")
    await bot.settled()
    assert [(sent.chat, HOURS_ANSWER in sent.text) for sent in bot.replies()] == [(server.group, True)]
    assert not [secret for secret in ("物业", "小吴", server.token) if secret in caplog.text]


async def test_a_restart_keeps_open_windows_and_sends_nothing_again(models, server):
    async with live(models, server) as bot:
        await bot.teach()
        server.say(HOURS, "小吴")
        server.say(PHONE, "小郑")
        await bot.settled()
    said = len(server.sent)
    async with live(models, server) as bot:
        server.redeliver()
        await bot.teach("嗯", PHONE_ANSWER.replace("物业电话是", "物业的电话是"), by="王姐")
        assert await bot.read(lambda group: group.faq.word_for_word(HOURS).times_asked) == 2
        assert await bot.read(lambda group: group.faq.word_for_word(PHONE))
    assert [sent.text for sent in server.sent[said:]] == [NO_ENTRY] * 2
    assert len(server.sent_with(NOTICE)) == 1


async def test_old_messages_get_no_reply(bot, server):
    await bot.teach()
    server.say(HOURS, "小吴", age=86_400)
    server.say(f"/faq {HOURS}", "小吴", age=86_400)
    await bot.settled()
    assert not server.sent_with(HOURS_ANSWER)


async def test_its_own_message_is_neither_answered_nor_learned(bot, server):
    await bot.teach()
    server.say(HOURS, "小吴")
    reply = await bot.hear(REPLY)
    turns = await bot.read(lambda group: group.last_position)
    server.echo(reply)
    await bot.settled()
    assert (await bot.read(lambda group: group.last_position), bot.replies()) == (turns, [reply])


async def test_an_exchange_with_another_bot_stops(bot, server):
    await bot.teach()
    heard, text = len(server.sent), HOURS
    for _ in range(20):
        server.say(text, "别的机器人")
        await bot.settled()
        if not (new := [sent for sent in server.sent[heard:] if sent.text != NO_ENTRY]):
            break
        heard, text = len(server.sent), f"{server.bot_mention}{HOURS}{new[-1].text}"
    assert not new


async def test_one_question_in_three_messages_gets_one_reply(bot, server, monkeypatch):
    await bot.teach()
    monkeypatch.setattr("core.replies.speaking.WAIT", timedelta(seconds=1))
    for part in ("请问一下", "物业办公室几点上班？", "有人知道吗"):
        server.say(part, "小吴")
    await bot.settled()
    assert len(bot.replies()) == 1


async def test_a_quote_is_a_link_and_its_words_trigger_nothing(bot, server):
    await bot.teach()
    asked = server.say(server.bot_mention + HOURS, "小吴")
    await bot.hear(HOURS_ANSWER)
    quoting = server.say("我也想知道", "小郑", reply_to=asked)
    await bot.settled()
    assert len(server.sent_with(HOURS_ANSWER)) == 1
    assert await bot.read(lambda group: group.turn(quoting).message.reply_to) == asked


async def test_a_repeated_answer_pings_nobody(bot, server):
    await bot.teach(answer=server.mention("Carol") + HOURS_ANSWER, by="@everyone")
    server.say(HOURS, "小吴")
    reply = await bot.hear(REPLY)
    assert (reply.pings, "carol" in reply.text.lower()) == ([], False)


async def test_a_newcomers_contact_waits_and_an_admin_can_ignore_them(bot, server):
    _, answered = await bot.teach(by="骗子")
    server.join("骗子")
    await bot.teach(PHONE, PHONE_ANSWER, by="骗子")
    assert [entry.question for entry in await bot.read(exported)] == [HOURS]
    server.say("/ignore", "群主", reply_to=answered)
    await bot.teach(by="骗子")
    assert await bot.read(exported) == []


async def test_a_withdrawn_source_leaves_the_faq_search_and_exports(bot, server):
    _, answered = await bot.teach()
    # Telegram does not tell bots of deletions.
    server.ban("老李") if server.name == "telegram" else server.recall(answered)
    server.say(f"/faq {HOURS}", "小吴")
    await bot.settled()
    assert (await bot.read(exported), server.sent_with(HOURS_ANSWER)) == ([], [])


async def test_an_admins_objection_retracts_the_reply(bot, server):
    await bot.teach()
    server.say(HOURS, "小吴")
    reply = await bot.hear(REPLY)
    await bot.eventually(lambda group: all(one.message_id for one in group.replies.values()))
    server.say("不对", "群主", reply_to=reply.id)
    await until(lambda: server.deleted)
    await bot.settled()
    assert (server.deleted, server.sent_with(HOURS_ANSWER)) == ([reply.id], [reply])


async def test_an_admin_of_one_group_is_none_in_another(bot, server):
    server.say("/模式 问答", "群主", group=server.other_group)
    server.say("/模式 问答", "群主")
    assert await bot.hear("只有管理员", server.other_group)
    assert await bot.hear("已切换", server.group)


async def test_after_forget_the_words_are_nowhere_in_the_database_files(bot, server):
    await bot.teach()
    server.say(HOURS, "小吴")
    await bot.hear(REPLY)
    server.say("/忘记我", "老李")
    await bot.hear("已清除")
    content = b"".join(file.read_bytes() for file in bot.settings.data_dir.glob("groupfaq.db*"))
    assert HOURS.encode() in content
    assert not [words for words in ("八点半", "老李") if words.encode() in content]


async def test_commands_are_rate_limited(bot, server):
    for _ in range(20):
        server.say("/未答", "话痨")
    await bot.settled()
    assert len(server.sent_with("待回答")) == 6


async def test_an_unlisted_group_is_neither_stored_nor_spoken_to(models, server, caplog):
    caplog.set_level(logging.INFO, "bot")
    async with live(models, server, groups=[server.group]) as bot:
        server.say("/help", group=server.other_group)
        await bot.settled()
        assert (list(await bot.store.profiles()), await bot.waiting()) == ([server.group], {})
    assert {sent.chat for sent in server.sent} == {server.group}
    assert f"ignoring group {server.other_group}" in caplog.text


async def test_the_faq_outlasts_the_bots_removal(bot, server):
    await bot.teach()
    server.remove_bot()
    await bot.eventually(lambda group: not group.profile.present)
    assert len(await bot.read(exported)) == 1


async def test_a_lists_numbers_outlast_other_lists_and_a_restart(models, server):
    async with live(models, server) as bot:
        for number, pair in enumerate((f"{HOURS}|{HOURS_ANSWER}", f"{PHONE}|{PHONE_ANSWER}"), 1):
            server.say(f"/收录 {pair}", "群主")
            await until(lambda number=number: len(server.sent_with("已收录为")) == number)
        server.say(f"/问答 {HOURS}", "小吴")
        shown = await bot.hear(f"1. {HOURS}")
        server.say(f"/问答 {PHONE}", "小郑")
        await bot.hear(f"1. {PHONE}")
        await bot.eventually(lambda group: all(listing.message_id for listing in group.profile.listings))
    async with live(models, server) as bot:
        server.say("/更正 1 九点上班", "群主", reply_to=shown.id)
        assert HOURS in (await bot.hear("已更正")).text
