"""What only Telegram has, through the whole bot."""

from bot.service.platform import MAX_UNLISTED_GROUPS
from tests.bot.service.live import REPLY, live
from tests.chat import HOURS, HOURS_ANSWER, PHONE, PHONE_ANSWER
from tests.servers.far_end import until


async def test_a_topics_post_is_no_reply_and_is_answered_in_its_topic(models, telegram):
    async with live(models, telegram) as bot:
        await bot.teach(topic="900")
        asked = telegram.say(HOURS, "小吴", topic="901")
        reply = await bot.hear(REPLY)
        assert await bot.read(lambda group: group.turn(asked).message.reply_to) is None
    assert (reply.topic, reply.reply_to) == ("901", asked)


async def test_an_edit_updates_the_entry_and_brings_no_second_reply(models, telegram):
    async with live(models, telegram) as bot:
        _, answered = await bot.teach()
        asked = telegram.say(HOURS, "小吴")
        await bot.hear(REPLY)
        telegram.edit(asked, HOURS)
        telegram.edit(answered, "九点上班")
        await bot.settled()
        assert await bot.read(lambda group: group.faq.published()[0].answer.text) == "九点上班"
        assert len(bot.replies()) == 1


async def test_an_anonymous_admin_is_an_admin(models, telegram):
    async with live(models, telegram) as bot:
        telegram.say_anonymously("/模式 问答")
        assert await bot.hear("已切换")


async def test_the_faq_follows_a_listed_group_into_its_supergroup_and_past_a_restart(models, telegram):
    old, new = telegram.basic_group, telegram.group
    async with live(models, telegram, groups=[old]) as bot:
        await bot.teach(group=old)
        telegram.upgrade(old, new)
        await bot.settled(new)
    async with live(models, telegram, groups=[old]) as bot:
        telegram.say(HOURS, "小吴", group=new)
        assert HOURS_ANSWER in (await bot.hear(REPLY, new)).text
    assert len(telegram.sent_with("/忘记我")) == 1


async def test_without_a_list_it_serves_the_first_twenty_groups(models, telegram):
    groups = [f"-10010000001{number:02}" for number in range(MAX_UNLISTED_GROUPS + 2)]
    async with live(models, telegram) as bot:
        for group in groups[:MAX_UNLISTED_GROUPS]:
            telegram.add_bot(group)
        # Groups that come together are entered in whichever order their admins are looked up.
        for group in groups[:MAX_UNLISTED_GROUPS]:
            await bot.eventually(lambda entered: entered.profile.present, group)
        for group in groups[MAX_UNLISTED_GROUPS:]:
            telegram.add_bot(group)
        await bot.settled(groups[0])
        assert sorted(await bot.store.profiles()) == groups[:MAX_UNLISTED_GROUPS]


async def test_an_admin_reviews_in_private_and_nobody_else_can(models, telegram):
    telegram.make_admin("群主")
    async with live(models, telegram) as bot:
        telegram.join("新人")
        await bot.teach(PHONE, PHONE_ANSWER, by="新人")
        telegram.say_privately("/review", "小吴")
        assert PHONE not in (await bot.hear("Nothing waits", telegram.member_id("小吴"))).text
        telegram.say_privately("/review", "群主")
        card = await bot.hear(PHONE_ANSWER, telegram.member_id("群主"))
        telegram.press(card, "Approve", "小吴")
        await bot.hear("has changed")
        assert await bot.read(lambda group: group.faq.published()) == []
        telegram.press(card, "Approve", "群主")
        await bot.hear("last one")
        assert await bot.read(lambda group: group.faq.published()[0].answer.vouched)
        telegram.press(card, "Reject", "群主")
        await until(lambda: len(telegram.sent_with("has changed")) == 2)
        assert await bot.read(lambda group: group.faq.published())


async def test_a_failed_notice_is_tried_again_at_the_next_message_in_its_topic(models, telegram, caplog):
    telegram.fail("sendMessage", 400, "Bad Request: TOPIC_CLOSED", times=2)
    async with live(models, telegram):
        telegram.add_bot()
        await until(lambda: caplog.text.count("could not send") == 1)
        # In that topic too, since Telegram may hand it over again after the restart.
        telegram.say("早", topic="900")
        await until(lambda: caplog.text.count("could not send") == 2)
    async with live(models, telegram) as bot:
        telegram.say("早", topic="900")
        await bot.eventually(lambda group: group.profile.notice_given)
        await bot.settled()
    assert [sent.topic for sent in telegram.sent_with("/忘记我")] == ["900"]


async def test_save_works_on_a_message_from_before_the_bot_came(models, telegram):
    telegram.make_admin("群主")
    old = telegram.say(HOURS_ANSWER, "老李", age=864_000, unseen=True)
    async with live(models, telegram) as bot:
        telegram.say(f"/收录{HOURS}", "群主", reply_to=old)
        await bot.hear("已收录")
        answer = await bot.read(lambda group: group.faq.published()[0].answer)
    assert (answer.text, answer.author, answer.link) == (HOURS_ANSWER, "老李", f"https://t.me/c/1000000001/{old}")


async def test_a_group_that_the_bot_left_is_served_on_its_return(models, telegram):
    async with live(models, telegram) as bot:
        await bot.settled()
        telegram.remove_bot()
        telegram.add_bot()
        await bot.settled()
        assert await bot.read(lambda group: group.profile.present)
