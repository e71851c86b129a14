import asyncio
import sqlite3
import tempfile
import time
from contextlib import closing
from dataclasses import replace
from datetime import date, timedelta
from functools import partial
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from adapters.history import open_history
from bot.cli.demo import CHAT
from core.chat.events import Recalled
from core.errors import UserError
from core.learning.withdrawal import forget
from core.pipeline import Pipeline, Rules
from core.replaying import take_log
from core.store.backup import backups_of, keep_daily_backup
from core.store.store import open_store
from tests.chat import HOURS_ANSWER, START, Chat

LOG = [message for message in open_history(CHAT).events() if message.group == "residents"]
IMPORTING = Rules(importing=True)


def entries(group):
    return dict(group.faq.entries)


def rename(name, group):
    group.profile = replace(group.profile, name=group.profile.name + name)


async def take_all(store, models, events, rules=IMPORTING):
    return [step async for step in take_log(store, models, rules, events, START)]


async def test_a_new_database_is_in_wal_mode_and_a_newer_one_is_refused(store):
    assert (await store.database.rows("PRAGMA journal_mode"))[0][0] == "wal"
    await store.database.rows("PRAGMA user_version = 999")
    with pytest.raises(UserError, match="newer groupfaq"):
        async with open_store(store.database.path):
            pass


async def test_a_change_that_fails_leaves_nothing(store):
    await store.update("g", partial(rename, "a"), create=True)
    with pytest.raises(ZeroDivisionError):
        await store.update("g", lambda group: (rename("b", group), 1 / 0))
    assert await store.update("g", lambda group: group.profile.name) == "a"


async def test_two_processes_lose_no_change(store):
    async with open_store(store.database.path) as other:
        await asyncio.gather(*(one.update("g", partial(rename, "x"), create=True) for one in [store, other] * 20))
    assert await store.update("g", lambda group: group.profile.name) == "x" * 40


async def test_another_process_rereads_only_what_has_changed_even_after_a_lost_race(store, models):
    await take_all(store, models, LOG)
    before = await store.update("residents", entries)
    first, second, third, *rest = before
    async with open_store(store.database.path) as other:
        loop, raced = asyncio.get_running_loop(), []

        def lose_once(group):
            group.faq.remove(first if raced else second)
            if not raced:
                raced.append(other.update("residents", lambda theirs: theirs.faq.remove(third)))
                asyncio.run_coroutine_threadsafe(raced[0], loop).result()

        await store.update("residents", lose_once)
        after = await store.update("residents", entries)
        assert after == await other.update("residents", entries) == {id_: before[id_] for id_ in (second, *rest)}
    assert all(after[id_] is before[id_] for id_ in rest)


async def test_beside_an_import_the_two_take_turns_and_no_change_runs_twice(store):
    await store.update("g", partial(rename, ""), create=True)
    runs = []

    def slowly(letter, group):
        runs.append(letter)
        time.sleep(0.02)
        rename(letter, group)

    async def keep_changing(one, letter):
        for _ in range(10):
            await one.update("g", partial(slowly, letter))

    async with open_store(store.database.path) as importer:
        with importer.turnstile.importing("g"):
            await asyncio.gather(keep_changing(importer, "i"), keep_changing(store, "b"))
    assert await store.update("g", lambda group: group.profile.name) == "".join(runs)
    assert "i" * 10 not in "".join(runs)


async def test_half_an_emoji_in_a_title_can_be_stored(store):
    await store.update("g", partial(rename, "业主群\ud83d"), create=True)
    assert (await store.profiles())["g"].name.startswith("业主群")


async def test_after_a_week_only_entries_and_ids_remain(store, models):
    await take_all(store, models, LOG, Rules())
    before = await store.update("residents", entries)
    await store.sweep(LOG[-1].time + timedelta(days=8))
    with closing(sqlite3.connect(store.database.path)) as connection:
        dump = "".join(connection.iterdump())
    assert ("地库限高" in dump, "终于拿到钥匙" in dump) == (True, False)
    assert sum(step.new_messages for step in await take_all(store, models, LOG, Rules())) == 0
    assert await store.update("residents", entries) == before


async def test_a_forgotten_member_stays_out_of_later_imports(store, models):
    chat = Chat(models)
    chat.teach()
    await store.update("g", partial(forget, member="id-老李", name="老李"), create=True)
    await take_all(store, models, [replace(message, sender_id="") for message in chat.events])
    assert HOURS_ANSWER not in repr(await store.update("g", entries))


async def test_an_interrupted_import_can_be_run_again(store, models, tmp_path, monkeypatch):
    monkeypatch.setattr("core.replaying._BATCH", 7)
    steps = take_log(store, models, IMPORTING, LOG, START)
    await anext(steps), await steps.aclose()
    async with open_store(store.database.path) as resumed, open_store(tmp_path / "b.db") as undisturbed:
        await take_all(resumed, models, LOG), await take_all(undisturbed, models, LOG)
        assert await resumed.update("residents", entries) == await undisturbed.update("residents", entries) != {}


async def test_a_week_of_daily_backups_is_kept_and_none_from_the_future(store):
    database = store.database.path
    for day in [28, *range(1, 11)]:
        keep_daily_backup(database, date(2026, 3, day))
    assert sorted(file.name[-5:-3] for file in backups_of(database)) == [f"{n:02}" for n in range(4, 11)]


@settings(max_examples=12)
@given(st.randoms(use_true_random=False))
def test_live_batched_and_resumed_processing_agree(models, chance):
    events = list(LOG)
    for _ in range(3):
        place = chance.randrange(1, len(LOG) - 1)
        events[place : place + 2] = events[place + 1], events[place]
        events.insert(place + 2, Recalled("residents", events[place].time, chance.choice(LOG[:place]).id))
    live = Chat(models, "residents")
    for event in events:
        live.now = event.time
        live.wait(seconds=-chance.randrange(100))
        live.take(event)

    def take(batch, group):
        pipeline = Pipeline(group, models, Rules())
        for event in batch:
            pipeline.take(event)
        return pipeline.outcomes

    async def in_batches(path):
        outcomes, done = [], 0
        while done < len(events):
            batch = events[done : done + chance.randint(1, 20)]
            async with open_store(path, durable=False) as store:
                outcomes += await store.update("residents", partial(take, batch), create=True, events=batch)
                stored = await store.update("residents", entries)
            done += len(batch)
        return outcomes, stored

    with tempfile.TemporaryDirectory() as folder:
        assert asyncio.run(in_batches(Path(folder) / "a.db")) == (live.outcomes, entries(live.group))
