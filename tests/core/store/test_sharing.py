"""Group a shares with group b, through the real store."""

import itertools
from dataclasses import replace
from datetime import timedelta

import pytest

from bot.chat.commands import Commands
from bot.chat.lists import note_sent
from bot.service.batch import take_batch
from core.chat.events import Banned, Recalled
from core.chat.message import Kind, Media, Message, Quote
from core.erasing import complete_erasures, delete_group
from core.errors import UserError
from core.faq.entry import Answer, Excerpt, Hold, Proposal
from core.group import Mode
from core.learning.withdrawal import forget
from core.pipeline import Rules
from core.sharing import set_sharing
from core.store.moving import move_group
from core.store.store import open_store
from tests.chat import HOURS, HOURS_ANSWER, HOURS_REWORDED, PHONE, PHONE_ANSWER, START
from tests.data_dir import answers, entries, files_with, take_live
from tests.entries import put, said

OWN_ANSWER = "二期物业九点上班，六点下班"
LINK = "https://t.me/c/1/2"


class Talk:
    def __init__(self, store, models, group):
        self.store, self.models, self.group = store, models, group
        self.now, self._ids = START + timedelta(hours=1), itertools.count(1)

    async def say(self, text, sender="小吴", after=700, **fields):
        """What the bot says within a few seconds. An unasked reply gets the message id "bot"."""
        self.now += timedelta(seconds=after)
        message = Message(group=self.group, id=str(next(self._ids)), time=self.now, sender=sender, text=text, **fields)

        def take(group):
            group.profile = replace(group.profile, platform="telegram", present=True)
            commands, later = Commands(self.models, Mode.AUTO, ""), self.now + timedelta(seconds=4)
            self.effects = take_batch(commands, Rules(), [message], later, True, group)
            if message.id in group.replies:
                group.replies.update({key: replace(old, message_id="") for key, old in group.replies.items()})
                group.replies[message.id] = replace(group.replies[message.id], message_id="bot")
            return "".join(delivery.message.text for delivery in self.effects.deliveries)

        return await self.store.update(self.group, take, create=True, events=[message])

    async def knows(self, answer=HOURS_ANSWER):
        texts = [await self.say(text) for text in (HOURS, f"/faq {HOURS}", "/faq")]
        (verdict,) = {answer in text for text in texts}
        return verdict


def change_entry(**changes):
    return lambda group: group.faq.put(replace(group.faq.entries["1"], **changes))


async def revision(store, group):
    return (await store.database.rows("SELECT revision FROM groups WHERE id = ?", group))[0][0]


@pytest.fixture
async def b(store, models):
    def teach(group):
        answer = Answer((replace(said(HOURS_ANSWER)[0], link=LINK),))
        group.faq.put(replace(put(group, HOURS, HOURS_ANSWER), answer=answer))
        group.profile = replace(group.profile, name="一期业主群")
        group.faq.refresh(models.matcher)

    await store.update("a", teach, create=True)
    await store.update("b", lambda _: None, create=True)
    await set_sharing(store, "a", "b", on=True)
    return Talk(store, models, "b")


async def test_a_repeat_is_answered_with_nothing_of_the_other_group_but_its_words(store, b):
    for text in (HOURS, HOURS_REWORDED, "/faq 物业上班时间", "/faq"):
        heard = await b.say(text)
        assert HOURS_ANSWER in heard and "共享" in heard
        assert not [secret for secret in ("老李", LINK, "一期") if secret in heard]
    await b.say("哈哈", after=2 * 86_400)
    assert await entries(store, "b") == {}
    assert not await store.database.rows("SELECT 1 FROM replies WHERE instr(doc, '八点半')")


async def test_it_goes_one_way_and_one_step_and_can_be_ended(store, models, b):
    c = Talk(store, models, "c")
    await c.say("哈哈")
    await set_sharing(store, "b", "c", on=True)
    await store.update("b", lambda group: put(group, PHONE, PHONE_ANSWER))
    assert await b.knows() and not await c.knows()
    assert PHONE_ANSWER in await c.say(PHONE)
    assert not await Talk(store, models, "a").say(PHONE)
    await set_sharing(store, "a", "b", on=False)
    assert not await b.knows()
    with pytest.raises(UserError, match="itself"):
        await set_sharing(store, "a", "a", on=True)


@pytest.mark.parametrize("question", [HOURS, HOURS_REWORDED])
async def test_the_groups_own_entry_wins(store, b, question):
    await store.update("b", lambda group: put(group, question, OWN_ANSWER))
    assert await b.knows(OWN_ANSWER) and not await b.knows()


async def test_its_own_entry_in_review_is_not_answered_from_elsewhere(store, b):
    await store.update("b", lambda group: put(group, HOURS, held=OWN_ANSWER))
    assert not await b.knows()


async def test_the_newer_of_two_shared_answers_counts(store, b):
    await store.update("c", lambda g: put(g, HOURS, OWN_ANSWER, time=START + timedelta(minutes=5)), create=True)
    await set_sharing(store, "c", "b", on=True)
    assert await b.knows(OWN_ANSWER) and not await b.knows()


async def test_nothing_said_in_one_changes_the_other(store, b):
    before = await revision(store, "a")
    await b.say(HOURS)
    await b.say("谢谢", after=5)
    assert "不能在本群修改" in await b.say("/删除", "群主", after=5, reply_to="bot", from_admin=True)
    await b.say("/问答", "群主", from_admin=True)
    await store.update("b", lambda g: note_sent(g.profile.listings[0].command, "list", g))
    assert "不能在本群修改" in await b.say("/删除 1", "群主", after=5, from_admin=True)
    await b.say(f"/更正 {OWN_ANSWER}", "群主", after=5, reply_to="bot", from_admin=True)
    assert await answers(store, "b") == [OWN_ANSWER]
    assert await revision(store, "a") == before


@pytest.mark.parametrize("by_quote", [False, True])
async def test_wrong_bars_the_match_in_that_group_only_and_outlasts_a_restart(store, models, b, by_quote):
    before, heard = await revision(store, "a"), await b.say(HOURS_REWORDED)
    await b.say("不对", after=700, **({"quote": Quote("bot", heard)} if by_quote else {"reply_to": "bot"}))
    async with open_store(store.database.path) as b.store:
        assert not await b.say(HOURS_REWORDED)
        assert HOURS_ANSWER in await b.say(HOURS)
    assert await revision(store, "a") == before
    assert HOURS_ANSWER in await Talk(store, models, "a").say(HOURS_REWORDED)


async def test_an_admins_wrong_silences_the_entry_there_until_its_answer_changes(store, b):
    await b.say(HOURS_REWORDED)
    await b.say("不对", "群主", after=5, reply_to="bot", from_admin=True)
    assert b.effects.retractions == ["bot"]
    assert not await b.say(HOURS)
    await store.update("a", change_entry(answer=Answer(said(OWN_ANSWER))))
    assert await b.knows(OWN_ANSWER)


@pytest.mark.parametrize("how", ["recalled", "banned", "dropped", "stale", "forgotten", "deleted"])
async def test_what_another_process_withdraws_is_gone_at_once(store, models, b, how):
    assert await b.knows()
    async with open_store(store.database.path) as other:
        match how:
            case "recalled":
                await take_live(other, models, [Recalled("a", START, f"message {HOURS_ANSWER}")], group="a")
            case "banned":
                await take_live(other, models, [Banned("a", START, "id-老李")], group="a")
            case "dropped":
                await other.update("a", lambda group: group.faq.remove("1"))
            case "stale":
                await other.update("a", change_entry(noticed=START + timedelta(minutes=1)))
            case "forgotten":
                await other.update("a", lambda group: forget(group, "id-老李", "老李"))
                await complete_erasures(other)
            case "deleted":
                await delete_group(other, "a")
                await other.update("a", lambda group: put(group, HOURS, "新的群，新的答案"), create=True)
                assert not await b.knows("新的答案")
    assert not await b.knows()
    if how in ("forgotten", "deleted"):
        await store.database.empty_log()
        assert files_with(store.database.path.parent, "八点半") == []


async def test_a_contested_answer_is_not_volunteered_and_its_rival_is_never_shown(store, b):
    await store.update("a", change_entry(proposal=Proposal(Answer(said(OWN_ANSWER)), Hold.CHANGES_CONTACT)))
    assert not await b.say(HOURS)
    assert not await b.knows(OWN_ANSWER)


@pytest.mark.parametrize("caption", ["", "时间都在这张表上"])
async def test_a_picture_stays_in_its_group(store, b, caption):
    picture = Excerpt(f"[图片]\n{caption}".strip(), START, media=(Media(Kind.PHOTO, "file-of-a"),))
    await store.update("a", change_entry(answer=Answer((picture,))))
    assert not await b.say(HOURS)
    assert ("[图片]" in await b.say("/faq")) == bool(caption)
    assert "file-of-a" not in await store.update("b", lambda group: repr(group.shared.faq.entries.snapshot()))


async def test_sharing_follows_both_groups_to_their_new_ids(store, b):
    assert await b.knows()
    await move_group(store, "a", "a2")
    assert await b.knows()
    await move_group(store, "b", "b2")
    b.group = "b2"
    assert await b.knows()
    assert await set_sharing(store, "a2", "b2", on=False)
    assert not await b.knows()


async def test_nothing_is_embedded_again_and_a_group_without_sharing_reads_no_other(store, models, b, monkeypatch):
    monkeypatch.setattr(models.matcher, "embed", None)
    assert await store.update("b", lambda group: len(group.shared.faq.index(models.matcher))) == 1
    queries = []
    async with store.database.transaction(write=False) as connection:
        await connection.set_trace_callback(queries.append)
    await store.update("a", lambda group: None)
    assert [query for query in queries if "SELECT" in query] == ["SELECT * FROM groups WHERE id = 'a'"]
