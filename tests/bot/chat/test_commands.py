from dataclasses import replace

import pytest

from bot.chat.answers import reply_text
from bot.chat.commands import menu
from bot.wording import phrases
from core.chat.commands import Command, is_command, parse_command
from core.chat.message import Mention
from core.faq.entry import Hold
from core.faq.freshness import Doubt
from core.group import Mode
from tests.chat import HOURS, HOURS_ANSWER, replied


def admin(chat, text, **fields):
    return chat.command("群主", text, from_admin=True, **fields)


def stored_words(chat):
    return repr([list(chat.faq.entries.items()), list(chat.group.turns.items())])


def test_both_languages_have_every_phrase():
    assert phrases("zh").keys() == phrases("en").keys()
    assert {f"hold.{hold}" for hold in Hold} | {f"doubt.{one}" for one in Doubt} <= phrases("zh").keys()


def test_a_reply_shows_the_question_the_answer_who_when_and_where(chat):
    chat.teach(link="https://t.me/c/1/2")
    assert reply_text(chat.ask()) == (
        f"之前有人问过：“{HOURS}”\n老李 在 2026-03-02 回答：\n{HOURS_ANSWER}\n原消息：https://t.me/c/1/2"
    )


@pytest.mark.parametrize(
    "text", ["/faq 物业 上班", "/问答 上班时间", "／FAQ：物业", "/faq物业", "/faq", "/问答物业上班"]
)
def test_faq_lists_the_closest(chat, text):
    chat.teach()
    assert HOURS_ANSWER in chat.command("小吴", text)


@pytest.mark.parametrize(
    ("text", "command", "argument"),
    [
        ("/问答物业电话", Command.FAQ, "物业电话"),
        ("／問答物業電話", Command.FAQ, "物業電話"),
        ("/查询，wifi密码", Command.FAQ, "wifi密码"),
        ("/ｆａｑ wifi", Command.FAQ, "wifi"),
        ("/未答。", Command.UNANSWERED, ""),
        ("/忘记我取消", Command.FORGET, "取消"),
        ("/忘记老李", Command.FORGET, "老李"),
        ("/帮助一下", Command.HELP, "一下"),
        ("/收录几点上班？", Command.SAVE, "几点上班？"),
        ("/更正.env里改", Command.FIX, ".env里改"),
        ("/删除这条", Command.DROP, "这条"),
        ("/忽略@laoli", Command.IGNORE, "@laoli"),
        ("/模式静默", Command.MODE, "静默"),
        ("/faq@faq_bot wifi", Command.FAQ, "wifi"),
    ],
)
def test_a_command_is_read_as_people_type_it(text, command, argument):
    assert parse_command(text) == (command, argument)


@pytest.mark.parametrize(
    ("text", "meant"),
    [("/svae", "/收录"), ("/fxi at 9", "/更正"), ("/dorp", "/删除"), ("/收路", "/收录"), ("/删掉", "/删除")],
)
def test_an_admins_mistyped_command_gets_one_line_and_does_nothing(chat, text, meant):
    _, answered = chat.teach()
    before = chat.entry
    (line,) = admin(chat, text, reply_to=answered).splitlines()
    assert meant in line
    assert chat.entry == before
    assert not is_command(replace(chat.events[-1], from_admin=False))


@pytest.mark.parametrize("text", ["/ban", "/mute 1h", "/stats", "/rules", "/etc/hosts", "/fix.sh", "/签到", "/查天气"])
def test_other_bots_commands_and_paths_are_left_alone(chat, text):
    chat.say("群主", text, from_admin=True)
    assert not is_command(chat.events[-1])


def test_one_tap_cannot_erase_anything():
    assert [language for language, commands in menu().items() if "forget" in dict(commands)] == []
    assert [key for key, text in phrases("en").items() if "/forget" in text.replace("`/forget", "")] == []


def test_a_missed_command_is_carried_out_in_silence(chat):
    assert admin(chat, "/模式确定", missed=True) is None
    assert chat.group.mode("", Mode.AUTO) is Mode.SURE


def test_save_keeps_a_message_from_before_the_bot_came_unless_its_author_is_forgotten(chat):
    chat.say("老李", "早")
    old = replace(chat.events[-1], id="old", text=HOURS_ANSWER)
    admin(chat, f"/save {HOURS}", reply_to="old", replied=old)
    assert (chat.entry.question, chat.entry.answer.text, chat.entry.answer.author) == (HOURS, HOURS_ANSWER, "老李")
    chat.command("老李", "/forget")
    admin(chat, f"/save {HOURS}", reply_to="old", replied=old)
    assert HOURS_ANSWER not in stored_words(chat)


def test_faq_says_when_it_has_nothing_in_the_askers_language(chat):
    chat.teach()
    assert chat.command("Ann", "/faq kernel panic") == "I have no entry for that."


def test_a_mention_lists_entries_and_gets_no_second_reply(chat):
    chat.teach()
    assert HOURS_ANSWER in chat.command("小吴", HOURS, to_bot=True)
    chat.wait(seconds=5)
    assert not replied(chat.decision(chat.events[-1].id))


def test_only_a_public_page_is_linked_and_never_by_its_admin_link(chat):
    assert "http" not in chat.command("小吴", "/faq")
    answer = chat.command("小吴", "/faq", public_url="https://faq.example")
    assert answer.endswith(f"https://faq.example/faq/{chat.group.profile.read_token}")


def test_unanswered_lists_open_questions(chat):
    chat.say("小周", HOURS)
    chat.fill()
    assert HOURS in chat.command("小吴", "/未答")


@pytest.mark.parametrize("text", ["/save", "/fix 九点", "/drop", "/ignore", "/mode listen"])
def test_members_cannot_use_admins_commands(chat, text):
    _, answered = chat.teach()
    before = chat.entry
    assert chat.command("小吴", text, reply_to=answered) == "只有管理员可以这样操作。"
    assert (chat.entry, chat.group.profile.modes, dict(chat.group.members)) == (before, {}, {})


def test_save_publishes_at_once_under_the_question_that_it_answers(chat):
    chat.say("小周", HOURS)
    chat.say("小吴", "停车费一个月多少钱？")
    answered = chat.say("老李", HOURS_ANSWER)
    assert HOURS in admin(chat, "/收录", reply_to=answered)
    assert (chat.entry.answer.text, chat.entry.answer.vouched) == (HOURS_ANSWER, True)
    chat.fill()
    assert len(chat.faq.published()) == 1


def test_save_takes_a_question_where_there_is_none(chat):
    notice = chat.say("管家", "垃圾投放时间为早七点到九点")
    assert admin(chat, "/save", reply_to=notice) == phrases("en")["chat.save_how"]
    admin(chat, "/save 几点可以扔垃圾", reply_to=notice)
    assert chat.entry.question == "几点可以扔垃圾"


def test_fix_changes_the_answer_behind_a_reply(chat):
    chat.teach()
    admin(chat, "/fix 九点上班", reply_to=f"bot-{chat.ask().reply.asking}")
    assert (chat.entry.answer.text, chat.entry.history[0].text) == ("九点上班", HOURS_ANSWER)


def test_a_dropped_entry_is_not_learned_again_from_its_open_window(chat):
    chat.say("小周", HOURS)
    answered = chat.say("老李", HOURS_ANSWER)
    admin(chat, "/save", reply_to=answered)
    admin(chat, "/drop", reply_to=answered)
    chat.fill()
    assert not chat.faq.entries


def test_an_ignored_member_teaches_nothing_until_it_is_ended(chat):
    _, answered = chat.teach()
    admin(chat, "/ignore", reply_to=answered)
    _, again = chat.teach(asker="小吴")
    assert chat.faq.published() == []
    admin(chat, "/ignore off", reply_to=again)
    chat.teach(asker="小郑")
    assert chat.entry.answer.text == HOURS_ANSWER


def test_mode_is_set_by_group_or_topic(chat):
    admin(chat, "/mode asked", topic="post-3")
    admin(chat, "/模式 静默", topic="7")
    assert [chat.group.mode(topic, Mode.AUTO) for topic in ("", "7", "8")] == [Mode.ASKED, Mode.LISTEN, Mode.ASKED]
    assert chat.command("小吴", "/faq", topic="7") is None
    assert chat.command("小吴", "/forget", topic="7")


def test_forget_erases_and_keeps_no_more(chat):
    chat.teach()
    chat.command("老李", "/忘记我")
    chat.teach(asker="小吴")
    assert HOURS_ANSWER not in stored_words(chat)
    assert "老李" not in stored_words(chat)
    chat.command("老李", "/忘记我 取消")
    chat.teach(asker="小郑")
    assert chat.entry.answer.author == "老李"


@pytest.mark.parametrize("pointing", ["reply", "mention", "name"])
def test_an_admin_forgets_on_a_members_behalf_and_a_member_cannot(chat, pointing):
    _, answered = chat.teach()
    text = "/forget 老李" if pointing == "name" else "/forget"
    fields = {"reply": {"reply_to": answered}, "mention": {"mentions": (Mention("", "id-老李"),)}}.get(pointing, {})
    chat.command("小周", text, **fields)
    assert (chat.entry.question, chat.entry.answer.text) == (HOURS, HOURS_ANSWER)
    admin(chat, text, **fields)
    assert HOURS_ANSWER not in stored_words(chat)


def test_an_admin_who_points_at_nobody_known_is_not_forgotten_by_mistake(chat):
    chat.teach(by="群主")
    admin(chat, "/forget", reply_to="gone")
    admin(chat, "/forget 不认识的人")
    assert chat.entry.answer.text == HOURS_ANSWER
