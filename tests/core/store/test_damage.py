"""Damage is reported, and not spread."""

import asyncio
from datetime import timedelta

import pytest

from bot.cli.options import stored
from bot.clock import local_now
from bot.config import Settings
from bot.service.upkeep import Upkeep
from core.erasing import complete_erasures
from core.errors import UserError
from core.learning.withdrawal import forget
from core.store.backup import backups_of, keep_daily_backup
from core.store.damage import DamagedRow, damaged_rows, repair
from core.store.store import open_store
from tests.chat import HOURS, HOURS_ANSWER
from tests.data_dir import answers, files_with, import_text
from tests.entries import put
from tests.servers.far_end import until

FAQ = "question,answer\nIs there a cafe?,Ground floor\nIs there a gym?,In the basement\n"


@pytest.mark.parametrize("loss", ["empty", "missing"])
async def test_a_lost_database_does_not_start_afresh(loss):
    async with stored(settings := Settings()):
        keep_daily_backup(settings.database, local_now().date())
    settings.database.write_bytes(b"") if loss == "empty" else settings.database.unlink()
    with pytest.raises(UserError, match=loss):
        async with stored(settings):
            pass


@pytest.mark.parametrize("doc", ["'{\"id\": 1}'", "substr(doc, 1, 50)", "CAST(x'ff00fe' AS TEXT)"])
async def test_a_damaged_entry_is_left_out_reported_kept_from_the_backups_and_repaired(store, models, doc):
    path = store.database.path
    await import_text(store, models, FAQ)
    keep_daily_backup(path, local_now().date() - timedelta(days=1))
    await store.database.rows(f"UPDATE entries SET doc = {doc} WHERE id = '1'")
    async with open_store(path) as reopened:
        upkeep = asyncio.create_task(Upkeep(reopened).keep_up())
        await until(lambda: reopened.faults)
        upkeep.cancel()
        assert (await answers(reopened), len(backups_of(path))) == (["In the basement"], 1)
        assert (damaged := damaged_rows(path)) == [DamagedRow("entries", "g", "1")]
        assert await repair(store.database, damaged, backups_of(path)) == 1
        assert await answers(reopened) == ["Ground floor", "In the basement"]


async def test_a_damaged_profile_breaks_no_other_group_and_keeps_its_entries(store, models):
    await import_text(store, models, FAQ), await import_text(store, models, FAQ, "other")
    await store.database.rows("UPDATE groups SET doc = '{' WHERE id = 'g'")
    assert [summary.published for summary in await store.summaries()] == [2, 2]
    assert await repair(store.database, damaged_rows(store.database.path), []) == 0
    assert damaged_rows(store.database.path) == []


async def test_forget_reaches_a_damaged_row_and_a_repair_does_not_bring_the_words_back(store, models):
    path = store.database.path
    await store.update(
        "g", lambda group: (put(group, HOURS, HOURS_ANSWER), group.faq.refresh(models.matcher)), create=True
    )
    keep_daily_backup(path, local_now().date())
    await store.database.rows("UPDATE entries SET doc = substr(doc, 2)")
    async with open_store(path) as reopened:
        await reopened.update("g", lambda group: forget(group, "id-老李", "老李"))
        await complete_erasures(reopened)
        await reopened.database.empty_log()
        assert not files_with(path.parent, HOURS_ANSWER)
        await repair(reopened.database, damaged_rows(path), backups_of(path))
        assert (await answers(reopened), damaged_rows(path)) == ([], [])
