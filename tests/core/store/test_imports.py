"""One identity for a message, and imports that can be undone."""

import json
from dataclasses import replace
from datetime import timedelta
from zoneinfo import ZoneInfo

import pytest

from bot.clock import local_now
from core.errors import UserError
from core.importing import undo_import
from core.learning.curation import Curator
from core.recovery import ModelsFailing
from core.store.store import open_store
from tests.chat import HOURS, HOURS_ANSWER, PHONE, PHONE_ANSWER, Chat
from tests.data_dir import answers, entries, files_with, import_text, log_of, take_live

NEW_HOURS = "物业现在改成早上九点上班了"


def taught(models, *pair, days_later=0, **who):
    """A chat whose ids start at 1."""
    chat = Chat(models)
    chat.wait(days=days_later)
    chat.teach(*pair, **who)
    return chat.events


def faq_file(*pairs):
    return "question,answer\n" + "".join(f"{question},{answer}\n" for question, answer in pairs)


async def state(store):
    return await store.update("g", lambda group: (group.faq.entries.snapshot(), group.weeks.snapshot()))


async def test_an_export_hides_neither_live_messages_nor_another_export_with_its_ids(store, models):
    await import_text(store, models, log_of(taught(models), group="another chat"))
    second = log_of(taught(models, PHONE, PHONE_ANSWER, days_later=1))
    assert (await import_text(store, models, second)).known_messages == 0
    await take_live(store, models, taught(models, HOURS, NEW_HOURS, days_later=2))
    assert await answers(store) == sorted([NEW_HOURS, PHONE_ANSWER])


@pytest.mark.parametrize("export", [{}, {"sender_id": ""}], ids=["with ids", "with names"])
async def test_what_the_bot_saw_live_counts_once(store, models, export):
    await take_live(store, models, live := taught(models))
    before = await state(store)
    to_the_minute = [replace(m, id=f"x{m.id}", time=m.time.replace(second=0), reply_to=None) for m in live]
    tally = await import_text(store, models, log_of(to_the_minute, **export))
    assert (tally.new_messages, tally.known_messages, tally.number) == (0, len(live), "")
    assert await state(store) == before


async def test_two_members_who_say_the_same_at_once_are_two_messages(store, models):
    await take_live(store, models, live := taught(models))
    echo = replace(live[2], id="echo", sender="小吴", sender_id="id-小吴")
    assert (await import_text(store, models, log_of([echo]))).new_messages == 1


@pytest.mark.parametrize("overlap", [0, 1])
async def test_a_question_at_the_end_of_one_export_meets_its_answer_in_the_next(store, models, overlap):
    chat = taught(models)
    await import_text(store, models, log_of(chat[:1]))
    await import_text(store, models, log_of(chat[1 - overlap :]))
    assert await answers(store) == [HOURS_ANSWER]
    assert [entry.times_asked for entry in (await entries(store)).values()] == [1]


async def test_an_earlier_export_answers_no_question_of_a_later_one(store, models):
    await import_text(store, models, log_of(taught(models, days_later=1)[:1]))
    await import_text(store, models, log_of(taught(models)[1:]))
    assert await answers(store) == []


async def test_an_import_leaves_no_chatter_behind(store, models):
    chat = Chat(models)
    chat.now = local_now() - timedelta(days=1)
    chat.say("阿猫", "哈哈 zebrafish")
    chat.fill()
    chat.teach()
    await import_text(store, models, log_of(chat.events))
    assert files_with(store.database.path.parent, "zebrafish") == []


@pytest.mark.parametrize("kind", ["chat", "faq"])
async def test_undo_restores_what_was_and_the_file_can_be_imported_again(store, models, kind):
    await take_live(store, models, taught(models))
    before = await state(store)
    chat = Chat(models)
    chat.wait(days=2)
    chat.teach(HOURS, NEW_HOURS), chat.teach(PHONE, PHONE_ANSWER)
    text = log_of(chat.events) if kind == "chat" else faq_file((HOURS, NEW_HOURS), (PHONE, PHONE_ANSWER))
    for _ in range(2):
        tally = await import_text(store, models, text)
        assert (await answers(store), tally.new_entries) == (sorted([NEW_HOURS, PHONE_ANSWER]), 1)
        assert await undo_import(store, "g", tally.number, local_now())
        assert not await undo_import(store, "g", tally.number, local_now())
        assert await state(store) == before


async def test_undo_keeps_what_members_and_admins_have_done_since(store, models):
    chat = Chat(models)
    chat.teach(), chat.teach(PHONE, PHONE_ANSWER)
    tally = await import_text(store, models, log_of(chat.events))
    await take_live(store, models, taught(models, HOURS, NEW_HOURS, days_later=2))

    def correct(group):
        curator = Curator(group, local_now())
        curator.edit(group.faq.word_for_word(PHONE).id, curator.typed("去前台问"))

    await store.update("g", correct)
    await undo_import(store, "g", tally.number, local_now())
    assert await answers(store) == sorted([NEW_HOURS, "去前台问"])
    assert [(entry.history, entry.times_asked) for entry in (await entries(store)).values()] == [((), 1)] * 2


async def test_imports_can_be_undone_in_any_order(store, models):
    for answer in ("八点", "九点"):
        await import_text(store, models, faq_file((HOURS, answer)))
    await undo_import(store, "g", "1", local_now())
    assert await answers(store) == ["九点"]
    await undo_import(store, "g", "2", local_now())
    assert await entries(store) == {}


async def test_an_old_import_stays(store, models):
    await import_text(store, models, log_of(taught(models)))
    with pytest.raises(UserError, match="no longer"):
        await undo_import(store, "g", "1", local_now() + timedelta(days=8))
    assert (await import_text(store, models, log_of(taught(models)))).new_messages == 0


async def test_times_reach_the_pipeline_in_the_groups_zone(store, models):
    def set_zone(group):
        group.profile = replace(group.profile, timezone="America/New_York")

    async with open_store(store.database.path, zone=ZoneInfo("Asia/Kolkata")) as zoned:
        await zoned.update("own", set_zone, create=True)
        for group, hours in (("own", -5), ("default", 5.5)):
            await import_text(zoned, models, log_of(taught(models)), group)
            (entry,) = (await entries(zoned, group)).values()
            assert entry.answer.time.utcoffset() == timedelta(hours=hours)


class Failing:
    def __init__(self, recognizer, word):
        self.recognizer, self.word = recognizer, word

    def __getattr__(self, name):
        def call(texts, *more):
            if self.word in json.dumps(texts, default=str, ensure_ascii=False):
                raise RuntimeError
            return getattr(self.recognizer, name)(texts, *more)

        return call


async def test_an_import_leaves_out_only_the_message_that_fails_alone(store, models):
    chat = taught(models)
    chat.insert(1, replace(chat[0], id="0", text="poison"))
    tally = await import_text(store, replace(models, recognizer=Failing(models.recognizer, "poison")), log_of(chat))
    assert (tally.failed_messages, await answers(store)) == (1, [HOURS_ANSWER])


async def test_failing_models_stop_an_import_and_use_up_no_message(store, models):
    with pytest.raises(ModelsFailing):
        await import_text(store, replace(models, recognizer=Failing(models.recognizer, "")), log_of(taught(models)))
    assert (await import_text(store, models, log_of(taught(models)))).known_messages == 0
