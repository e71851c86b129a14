"""What only QQ has, through the whole bot."""

import pytest

from bot.clock import local_now
from core.store.ids import note_deletion
from tests.bot.service.live import NO_ENTRY, live
from tests.chat import HOURS, HOURS_ANSWER
from tests.servers.far_end import until
from tests.servers.onebot import OneBotServer


@pytest.fixture
def qq():
    with OneBotServer() as server:
        yield server


def turn_count(group):
    return group.last_position


async def test_history_is_learned_once_and_never_replied_to(models, qq):
    qq.make_admin("群主")
    qq.say("十天前的话", age=864_000)
    qq.say(HOURS_ANSWER, "老李", reply_to=qq.say(HOURS, "小周", age=960), age=940)
    for _ in range(43):
        qq.say("哈哈", "阿猫", age=920)
    async with live(models, qq) as bot:
        await bot.settled()
        assert await bot.read(turn_count) == 45
        assert await bot.read(lambda group: group.faq.published()[0].answer.text) == HOURS_ANSWER
    said, qq.calls[:] = len(qq.sent), []
    qq.say(HOURS, "小吴")
    qq.say("/模式确定", "群主")
    async with live(models, qq) as bot:
        await bot.settled()
        assert await bot.read(lambda group: (group.last_position, group.profile.modes)) == (46, {"": "sure"})
    assert {sent.text for sent in qq.sent[said:]} == {NO_ENTRY}
    assert qq.calls.count("get_group_msg_history") == 2


async def test_history_does_not_bring_back_a_deleted_group(models, qq):
    async with live(models, qq) as bot:
        await bot.teach()
        await bot.store.delete(qq.group)
        await note_deletion(bot.store.database, qq.group, local_now())
    async with live(models, qq) as bot:
        await bot.settled()
        assert await bot.read(turn_count) == 0


async def test_colliding_ids_lose_no_message_and_a_recall_takes_only_the_later(models, qq):
    async with live(models, qq) as bot:
        _, answered = await bot.teach()
        turns = await bot.read(turn_count)
        qq.say("随便说说", "小郑", message_id=int(answered))
        await bot.settled()
    async with live(models, qq) as bot:
        qq.redeliver()
        qq.recall(answered)
        qq.say("/未答", "小吴", message_id=int(answered))
        await until(lambda: qq.sent_with("待回答"))
        assert await bot.read(turn_count) == turns + 1
        assert await bot.read(lambda group: group.turn(f"{answered}~1").text) == ""
        assert await bot.read(lambda group: group.faq.published()[0].answer.text) == HOURS_ANSWER
    assert qq.sent_with("待回答")[0].reply_to == answered
