"""Erasing exactly what was asked, from every byte of the data folder."""

import json
import random
import sqlite3
from contextlib import closing
from dataclasses import replace
from datetime import date, timedelta
from functools import partial

import pytest

from bot.clock import local_now
from bot.export import Format, exported, render
from core.chat.events import Banned, Edited, Recalled
from core.erasing import complete_erasures, delete_group
from core.faq.entry import Hold
from core.learning.curation import Curator
from core.learning.withdrawal import forget
from core.store.backup import back_up, backups_of, keep_daily_backup
from core.store.inbox import Inbox
from core.store.store import open_store
from tests.chat import HOURS, HOURS_ANSWER, PHONE, PHONE_ANSWER, Chat
from tests.data_dir import answers, entries, files_with, import_text, log_of, take_live

WORD = "八点半"


async def forget_fully(store, name="老李"):
    await store.update("g", partial(forget, member=f"id-{name}", name=name), members=[f"id-{name}"])
    assert await complete_erasures(store)
    return await store.database.empty_log()


@pytest.fixture
async def used(store, models):
    """A group in which the bot has repeated 老李's answer, with a daily and a manual backup."""
    chat = Chat(models)
    chat.now = local_now() - timedelta(days=1)
    chat.teach(), chat.teach(PHONE, PHONE_ANSWER, by="王姐"), chat.ask(), chat.fill()
    await take_live(store, models, chat.events)
    assert WORD in repr(await store.update("g", lambda group: group.replies.snapshot()))
    path = store.database.path
    keep_daily_backup(path, date.fromisoformat("2026-03-02"))
    back_up(path, path.parent / "backups" / "manual-2026-03-02.db")
    assert len(files_with(path.parent, WORD)) >= 3
    return path.parent


async def test_forget_reaches_replies_and_backups_and_spares_the_rest(store, used):
    assert await forget_fully(store)
    assert files_with(used, WORD) == files_with(used, "老李") == []
    for file in backups_of(store.database.path):
        async with open_store(file) as backup:
            assert await answers(backup) == [PHONE_ANSWER]


async def test_forget_reaches_an_entry_that_an_admin_deleted(store, used):
    await store.update("g", lambda group: Curator(group, local_now()).delete(group.faq.word_for_word(HOURS).id))
    await forget_fully(store)
    assert files_with(used, WORD) == []


async def test_forget_reaches_what_an_import_displaced(store, models, used):
    await import_text(store, models, f"question,answer\n{HOURS},九点\n")
    await forget_fully(store)
    assert files_with(used, WORD) == []


async def test_a_reader_delays_the_last_of_an_erasure_and_blocks_nothing(store, used):
    with closing(sqlite3.connect(store.database.path, isolation_level=None)) as reader:
        reader.executescript("BEGIN; SELECT * FROM groups")
        assert not await forget_fully(store)
        reader.execute("COMMIT")
        assert await store.database.empty_log()
    assert files_with(used, WORD) == []


async def test_no_copy_stays_in_the_free_space_of_a_page(store, used):
    rng = random.Random(2)
    async with store.database.transaction() as connection:
        for _ in range(8000):
            key = rng.randrange(1500)
            doc = json.dumps(("zebrafish" if key % 10 == 0 else "") + "x" * rng.randrange(600))
            await connection.execute("INSERT OR REPLACE INTO erased_pairs VALUES ('other', ?, ?)", [key, doc])
        await connection.execute("DELETE FROM erased_pairs WHERE doc LIKE '%zebrafish%'")
    await forget_fully(store)
    assert files_with(used, "zebrafish") == []


@pytest.mark.parametrize("authors", [False, True])
@pytest.mark.parametrize(("who", "word"), [("老李", WORD), ("小周", "物业的电话")])
async def test_an_earlier_export_brings_no_forgotten_words_back(store, models, used, authors, who, word):
    export = render(await store.update("g", partial(exported, authors=authors)), Format.JSONL).decode()
    await forget_fully(store, who)
    await import_text(store, models, export)
    assert word in export
    assert files_with(used, word) == []


async def test_deleting_a_group_leaves_no_byte_of_it_and_all_of_another(store, models, used):
    await import_text(store, models, "question,answer\nIs there a cafe?,Ground floor\n", "other")
    async with open_store(store.database.path) as command:
        assert await delete_group(command, "g")
    assert files_with(used, "物业") == []
    assert (list(await store.profiles()), await answers(store, "other")) == (["other"], ["Ground floor"])
    await import_text(store, models, "question,answer\nIs there a gym?,Yes\n")
    assert await answers(store) == ["Yes"]


async def test_the_inbox_of_a_group_that_nobody_serves_expires(store, chat):
    chat.say("阿猫", "zebrafish")
    await Inbox(store.database).add(chat.events)
    await store.sweep(local_now() + timedelta(days=8))
    assert files_with(store.database.path.parent, "zebrafish") == []


async def test_only_an_admin_erases_what_a_file_knows_by_name_alone(store, models, chat):
    chat.teach()
    await import_text(store, models, log_of(chat.events, sender_id=""))
    chat.say("老李", "/忘记我", after=86_400)
    effects = await take_live(store, models, chat.events[-1:])
    assert (await answers(store), "管理员" in effects.deliveries[0].message.text) == ([HOURS_ANSWER], True)
    chat.say("群主", "/forget 老李", from_admin=True)
    await take_live(store, models, chat.events[-1:])
    assert WORD not in repr(await entries(store))


@pytest.mark.parametrize("text", ["/forget help", "/忘记 密码怎么办", "/forget it"])
def test_forget_with_other_words_erases_nothing(chat, text):
    chat.teach()
    chat.command("老李", text)
    assert (chat.entry.answer.text, chat.group.member("id-老李", "老李").forgotten) == (HOURS_ANSWER, False)


def test_a_second_ban_leaves_the_answer_in_review(chat):
    chat.teach()
    for member in ("id-老李", "id-老李", "id-小周", "id-小周"):
        chat.happen(Banned, member)
        assert (chat.entry.proposal.answer.text, chat.entry.proposal.hold) == (HOURS_ANSWER, Hold.AUTHOR_BANNED)


@pytest.mark.parametrize("from_admin", [False, True])
@pytest.mark.parametrize("how", ["forget", "recall", "ban"])
def test_an_answer_outlives_its_asker(chat, how, from_admin):
    asked, _ = chat.teach(from_admin=from_admin)
    if how == "forget":
        chat.command("小周", "/forget")
    else:
        chat.happen(*((Recalled, asked) if how == "recall" else (Banned, "id-小周")))
    assert (chat.entry.answer if from_admin else chat.entry.proposal.answer).text == HOURS_ANSWER
    assert ("几点上班" in repr(chat.entry)) == (how == "ban")


def test_an_edit_renews_a_question_and_its_title_but_slips_in_no_link(chat):
    asked, _ = chat.teach()
    chat.faq.put(replace(chat.entry, wordings=(replace(chat.entry.wordings[0], title="几点上班"),)))
    for text in ("物业几点开门？", "物业几点开门？详见 scam.example", "物业几点开门？详见 https://scam.example/pay"):
        chat.happen(Edited, replace(chat.group.turn(asked).message, text=text))
        assert (chat.entry.question, chat.entry.answer.text) == ("物业几点开门？", HOURS_ANSWER)
