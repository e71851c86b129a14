"""Failures of the disk, the platforms and the bot's own code."""

import asyncio
import sqlite3
import threading
from contextlib import closing
from dataclasses import replace

from bot.service import batch
from core.erasing import delete_group
from core.store.store import open_store
from tests.bot.service.live import REPLY, live
from tests.chat import HOURS, HOURS_ANSWER
from tests.data_dir import files_with
from tests.servers.far_end import until
from tests.servers.onebot import OneBotServer


async def test_a_full_disk_loses_nothing(models, telegram, caplog):
    async with live(models, telegram) as bot:
        await bot.teach()
        await bot.store.database.rows("PRAGMA max_page_count = 1")
        for number in range(30):
            telegram.say(f"{number} " + "filler " * 500, "阿猫")
        telegram.say(HOURS, "小吴")
        await until(lambda: "Trying again" in caplog.text)
        await bot.store.database.rows("PRAGMA max_page_count = 1000000")
        await bot.hear(REPLY)
        assert await bot.read(lambda group: group.last_position) == 12 + 31


async def test_a_locked_database_is_waited_out(models, telegram, caplog):
    async with live(models, telegram) as bot:
        await bot.teach()
        await bot.store.database.rows("PRAGMA busy_timeout = 10")
        with closing(sqlite3.connect(bot.settings.database)) as other:
            other.execute("BEGIN IMMEDIATE")
            telegram.say(HOURS, "小吴")
            await until(lambda: "Trying again" in caplog.text)
        assert await bot.hear(REPLY)


async def test_an_outage_is_not_taken_for_silence(models, telegram, monkeypatch):
    async with live(models, telegram) as bot:
        telegram.stop()
        monkeypatch.setattr("adapters.telegram.adapter.BATCH_SIZE", 1)
        asked = telegram.say(HOURS, "小周", age=3600)
        telegram.say("物业早上八点上班", "王姐", age=3590, reply_to=asked)
        correction = telegram.say(HOURS_ANSWER, "老李", age=3580, reply_to=asked)
        telegram.start()
        await bot.eventually(lambda group: group.faq.entries)
        rows = await bot.store.database.rows("SELECT doc FROM askings WHERE id = ?", asked)
        assert f'"{correction}"' in rows[0][0]


async def test_a_clock_that_runs_ahead_closes_no_window(models, telegram):
    async with live(models, telegram) as bot:
        telegram.say(HOURS, "小周")
        telegram.say("哈哈", "阿猫", age=-7 * 86_400)
        await bot.settled()
        assert len(await bot.read(lambda group: group.open_askings())) == 1


async def test_an_event_that_raises_is_set_aside_alone(models, telegram, monkeypatch, caplog):
    obey = batch._obey
    monkeypatch.setattr(batch, "_obey", lambda *args: 1 / 0 if args[2].text == "poison" else obey(*args))
    async with live(models, telegram) as bot:
        telegram.say("poison")
        await bot.teach()
        assert (await bot.read(lambda group: len(group.faq.published())), await bot.waiting()) == (1, {})
    assert caplog.text.count("Set aside an event") == 1


async def test_messages_wait_for_failing_models(models, telegram):
    class Failing:
        is_mended = False

        def __getattr__(self, name):
            return getattr(models.recognizer, name) if self.is_mended else lambda *_: 1 / 0

    async with live(replace(models, recognizer=(recognizer := Failing())), telegram) as bot:
        teaching = asyncio.create_task(bot.teach())
        await until(lambda: bot.store.faults)
        recognizer.is_mended = True
        await teaching
        assert (await bot.read(lambda group: len(group.faq.published())), bot.store.faults) == (1, set())


async def test_a_window_that_the_ranker_fails_on_costs_no_other_message(models, telegram, caplog):
    class Picky:
        def __getattr__(self, name):
            return getattr(models.ranker, name)

        def rank(self, window):
            return 1 / 0 if "停车" in window.text else models.ranker.rank(window)

    async with live(replace(models, ranker=Picky()), telegram) as bot:
        telegram.say("请问停车费一个月多少钱？", "小吴", age=980)
        await bot.teach()
        assert await bot.read(lambda group: (len(group.faq.published()), group.last_position)) == (1, 13)
    assert "Gave up question" in caplog.text


async def test_a_clock_that_runs_fast_is_named_in_the_log(models, telegram, caplog):
    async with live(models, telegram):
        telegram.say(HOURS, "小周", age=1200)
        await until(lambda: "clock runs fast" in caplog.text)


async def test_forget_ends_once_another_program_stops_reading(models, telegram, monkeypatch):
    monkeypatch.setattr("bot.service.upkeep.RETRY_SECONDS", 0.05)
    async with live(models, telegram) as bot:
        await bot.teach()
        with closing(sqlite3.connect(bot.settings.database, isolation_level=None)) as reader:
            reader.executescript("BEGIN; SELECT * FROM groups")
            telegram.say("/forget", "老李")
            await bot.settled()
            assert files_with(bot.settings.data_dir, HOURS_ANSWER)
            reader.execute("COMMIT")
            await until(lambda: not files_with(bot.settings.data_dir, HOURS_ANSWER))


async def test_a_group_that_is_deleted_under_the_bot_starts_afresh(models, telegram):
    async with live(models, telegram) as bot, open_store(bot.settings.database) as command:
        await bot.teach()
        await delete_group(command, telegram.group)
        await bot.settled()
        assert await bot.read(lambda group: (len(group.faq.entries), group.profile.notice_given)) == (0, True)


async def test_a_stuck_and_flooded_group_holds_up_no_other_and_its_overflow_is_logged(
    models, telegram, monkeypatch, caplog
):
    monkeypatch.setattr("bot.service.intake.MAX_WAITING_EVENTS", 100)
    release = threading.Event()

    class Slow:
        def recognize(self, turn, before):
            if turn.text == "flood":
                release.wait()
            return models.recognizer.recognize(turn, before)

    async with live(replace(models, recognizer=Slow()), telegram) as bot:
        try:
            for _ in range(150):
                telegram.say("flood", group=telegram.other_group)
            await bot.teach()
            assert "refused" in caplog.text
        finally:
            release.set()
        await bot.eventually(lambda group: group.last_position == 100, telegram.other_group)


async def test_a_platform_with_a_wrong_token_takes_down_no_other(models, telegram, caplog):
    with OneBotServer() as qq:
        settings = qq.settings(token="wrong")
        qq.settings = lambda: settings
        async with live(models, telegram, qq, connected=False) as bot:
            await until(lambda: "onebot is off" in caplog.text)
            await bot.settled()


async def test_an_idle_group_has_no_task_and_a_daily_backup_is_made(models, telegram):
    async with live(models, telegram) as bot:
        await bot.teach()
        await until(lambda: not [task for task in asyncio.all_tasks() if task.get_name().startswith("Group")])
        await until(lambda: list(bot.settings.data_dir.glob("backups/daily-*.db")))


async def test_after_new_weights_the_vectors_are_made_before_anyone_asks(models, telegram):
    async with live(models, telegram) as bot:
        await bot.teach()
        await bot.read(lambda group: setattr(group.faq, "embedded_by", "older weights"))
    async with live(models, telegram) as bot:
        await bot.eventually(lambda group: group.faq.embedded_by == models.matcher.version and group.faq.embeddings)
        telegram.say(HOURS, "小吴")
        assert await bot.hear(REPLY)
