"""Pictures as answers through the whole bot, on QQ, whose addresses die."""

import asyncio
import base64
from dataclasses import replace

import pytest

from core.faq.pictures import MAX_PICTURE_BYTES
from core.ranker import Status
from core.store.backup import back_up, backups_folder
from core.store.pictures import Pictures
from tests.bot.service.live import REPLY, live
from tests.bot.service.test_metadata import picture
from tests.chat import HOURS, HOURS_ANSWER
from tests.data_dir import files_with
from tests.servers.far_end import PATIENCE_SECONDS, until
from tests.servers.onebot import OneBotServer, picture_host

PIXELS = "<the opening hours>"
PICTURE = picture("PNG") + PIXELS.encode() * 1000


@pytest.fixture
def qq(monkeypatch):
    monkeypatch.setattr("adapters.onebot.pictures.PICTURE_HOSTS", ["127.0.0.1"])
    monkeypatch.setattr("bot.service.pictures.PAUSES_SECONDS", (0, 0.01))
    monkeypatch.setattr("bot.service.upkeep.PICTURE_CHECK_SECONDS", 0.02)
    with OneBotServer() as server:
        yield server


def answer_with_picture(qq, address):
    asked = qq.say(HOURS, "小周", age=960)
    return qq.say("", "老李", age=940, message=f"[CQ:reply,id={asked}]{HOURS_ANSWER}[CQ:image,url={address}]")


async def teach(bot, address):
    answered = answer_with_picture(bot.server, address)
    for _ in range(10):
        bot.server.say("哈哈", "阿猫", age=920)
    await bot.eventually(lambda group: group.faq.published())
    return answered


async def until_held(bot):
    async with asyncio.timeout(PATIENCE_SECONDS):
        while not await Pictures(bot.store.database).ids(bot.server.group):  # noqa: ASYNC110
            await asyncio.sleep(0.02)


def files_with_the_picture(bot):
    return files_with(bot.settings.database.parent, PIXELS)


@pytest.mark.parametrize("ending", ["recall", "forget"])
async def test_a_picture_is_sent_again_after_its_address_died_until_it_is_withdrawn(models, qq, ending):
    async with live(models, qq) as bot:
        with picture_host(PICTURE) as (host, asked):
            answered = await teach(bot, f"{host}/hours")
            await until_held(bot)
        qq.say(HOURS, "小吴")
        await bot.hear(REPLY)
        (image,) = await until(lambda: [s for sent in qq.sent for s in sent.raw["message"] if s["type"] == "image"])
        assert (base64.b64decode(image["data"]["file"].removeprefix("base64://")), asked) == (PICTURE, ["/hours"])
        back_up(bot.settings.database, backup := backups_folder(bot.settings.database) / "manual-1.db")
        assert backup.name in files_with_the_picture(bot)
        qq.recall(answered) if ending == "recall" else qq.say("/forget", "老李")
        await until(lambda: not files_with_the_picture(bot))


async def test_a_picture_is_held_while_a_quiet_window_waits_for_a_sure_answer(models, qq, monkeypatch):
    rank = models.ranker.rank
    monkeypatch.setattr(models.ranker, "rank", lambda window: replace(rank(window), status=Status.REVIEW))
    async with live(models, qq) as bot:
        with picture_host(PICTURE) as (host, _):
            answer_with_picture(qq, f"{host}/hours")
            await until_held(bot)
        await bot.settled()
        assert await bot.read(lambda group: (len(group.open_askings()), group.faq.in_review())) == (1, [])
        assert await Pictures(bot.store.database).ids(qq.group)


@pytest.mark.parametrize(
    ("data", "tries"),
    [(b'<svg xmlns="http://www.w3.org/2000/svg"/>', 1), (PICTURE.ljust(MAX_PICTURE_BYTES + 1), 2)],
    ids=["no raster", "too large"],
)
async def test_what_is_no_picture_or_too_large_stays_a_placeholder(models, qq, data, tries):
    async with live(models, qq) as bot:
        with picture_host(data) as (host, asked):
            await teach(bot, f"{host}/hours")
            await until(lambda: len(asked) == tries)
            await bot.settled()
        assert not await Pictures(bot.store.database).ids(qq.group)
        assert await bot.read(lambda group: group.faq.published()[0].answer.text) == f"[图片]\n{HOURS_ANSWER}"
