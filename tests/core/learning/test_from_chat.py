"""What reaches an entry from the chat around it: corrections, notices, titles and what is kept out."""

from dataclasses import replace

import pytest

from core.chat.events import Edited, Pinned
from core.chat.message import Message
from core.faq.entry import Hold
from core.faq.freshness import Doubt, doubt
from core.faq.hazards import is_blocked, is_destructive
from core.learning.curation import Curator
from tests.chat import HOURS, HOURS_ANSWER, Chat, replied

NOTICE = "【通知】小区健身房每天早上6点到晚上10点开放。装修施工只能在工作日进行，周末禁止施工。"
CHANGED = "物业办公室上班时间改了，现在是早上九点上班"


def answers(chat):
    return [entry.answer.text for entry in chat.faq.published()]


@pytest.mark.parametrize("window_closed", [False, True])
def test_an_answer_that_its_author_takes_back_later_waits_for_review(chat, window_closed):
    asked = chat.say("小周", HOURS)
    answered = chat.say("老李", HOURS_ANSWER, reply_to=asked)
    chat.fill(10 * window_closed)
    chat.wait(hours=1)
    assert answers(chat) == [HOURS_ANSWER]
    chat.say("老李", "不好意思我说错了，这条作废", reply_to=answered)
    chat.wait(minutes=10)
    assert (answers(chat), chat.entry.proposal.hold) == ([], Hold.CORRECTED)


def test_a_later_addition_joins_the_answer(chat):
    _, answered = chat.teach()
    chat.say("老李", "补充一下，周末是九点才上班", reply_to=answered)
    assert answers(chat) == [f"{HOURS_ANSWER}\n补充一下，周末是九点才上班"]


def test_an_entry_that_an_admin_deleted_does_not_come_back_when_its_window_closes(chat):
    chat.say("老李", HOURS_ANSWER, reply_to=chat.say("小周", HOURS))
    chat.wait(minutes=10)
    Curator(chat.group, chat.now).delete(chat.entry.id)
    chat.fill()
    assert not chat.faq.entries


@pytest.mark.parametrize(("from_admin", "why"), [(False, Doubt.LATER_NOTICE), (True, Doubt.QUESTIONED)])
def test_a_members_remark_silences_an_entry_unless_it_is_an_admins(chat, from_admin, why):
    chat.teach(from_admin=from_admin)
    chat.say("王姐", CHANGED)
    assert doubt(chat.faq.published()[0], chat.now) is why
    assert replied(chat.ask(after=700)) == from_admin


def test_approving_a_day_bound_answer_keeps_its_expiry_and_still_true_ends_it(chat):
    chat.teach(answer="物业办公室今天下午两点才上班", by="小周")
    entry = chat.entry
    chat.wait(days=2)
    curator = Curator(chat.group, chat.now)
    curator.approve(entry.id) if entry.proposal else curator.add(entry.wordings[0], entry.answer)
    assert doubt(chat.entry, chat.now) is Doubt.DAY_PASSED
    curator.confirm(entry.id)
    assert doubt(chat.entry, chat.now) is None


def test_a_notice_is_quoted_by_the_part_that_answers_and_follows_its_edits(chat):
    posted = chat.say("管家", NOTICE, from_admin=True)
    chat.wait(days=1)
    asked = chat.say("小吴", "小区健身房几点开放？")
    chat.wait(minutes=3)
    entry = chat.decision(asked).entry
    assert (entry.answer.text, entry.name) == ("小区健身房每天早上6点到晚上10点开放。", posted)
    chat.happen(Edited, replace(chat.group.turn(posted).message, text=NOTICE.replace("6点", "7点")))
    assert sorted("7点" in text for text in answers(chat)) == [False, True]
    assert "6点" not in repr(chat.faq.entries.values())


def test_a_members_notice_waits_until_an_admin_pins_it(chat):
    posted = chat.say("王姐", NOTICE)
    assert (answers(chat), {entry.proposal.hold for entry in chat.faq.in_review()}) == ([], {Hold.MEMBERS_NOTICE})
    chat.happen(Pinned, chat.group.turn(posted).message, by_admin=True)
    assert (len(answers(chat)), chat.faq.in_review()) == (2, [])


def test_a_pin_that_is_reported_again_brings_back_nothing(chat):
    message = Message(group="g", id="notice-1", time=chat.now, sender="管家", text="小区健身房每天早上6点开放")
    chat.happen(Pinned, message, by_admin=True)
    Curator(chat.group, chat.now).delete(chat.entry.id)
    chat.happen(Pinned, message, by_admin=True)
    assert not chat.faq.entries


@pytest.mark.parametrize(
    ("question", "title"),
    [
        ("各位邻居好，打扰一下，物业办公室几点上班？谢谢大家", "物业办公室几点上班？"),
        ("hi everyone, sorry to bother you, when does the office open? thanks!", "when does the office open?"),
    ],
)
def test_a_title_is_cut_from_the_question_which_stays_a_wording(chat, question, title):
    chat.teach(question, HOURS_ANSWER if "物业" in question else "It opens at 8:30 on weekdays")
    assert (chat.entry.question, chat.entry.wordings[0].text) == (title, question)


@pytest.mark.parametrize(
    ("question", "secret"),
    [
        ("我是5栋1103的孙丽，物业办公室几点上班？", "孙丽"),
        ("物业办公室几点上班？知道的打我电话13900000111", "13900000111"),
        ("物业办公室几点上班？ https://scam.example/pay", "scam.example"),
        ("物业办公室几点上班？详见 scam.example", "scam.example"),
    ],
)
def test_a_question_shows_no_name_or_contact(chat, question, secret):
    chat.teach(question, asker="孙丽")
    assert chat.faq.entries
    assert secret not in repr([wording.text for entry in chat.faq.published() for wording in entry.wordings])


def test_a_blocked_word_is_neither_learned_nor_repeated(models):
    chat = Chat(models, blocked_words=("八点半",))
    chat.teach()
    assert answers(chat) == []
    earlier = Chat(models)
    earlier.teach()
    earlier.rules = chat.rules
    assert "blocked word" in earlier.ask().reason


def test_blocked_words_are_whole_words_in_any_case_and_script():
    assert [is_blocked(text, ["ass", "代孕"]) for text in ("ASS!", "class", "代\u200b孕", "c++")] == [
        True,
        False,
        True,
        False,
    ]


def test_swearing_inside_a_proper_answer_waits_for_review(chat):
    chat.teach(answer="物业早上八点半上班，下午五点半就他妈的下班了")
    assert (answers(chat), chat.entry.proposal.hold) == ([], Hold.UNFIT)


def test_what_is_destructive():
    assert all(
        map(
            is_destructive, ["sudo rm -rf /*", "rm -r -f ~", "dd if=/dev/zero of=/dev/sda", "del C:\\Windows\\System32"]
        )
    )
    assert not any(map(is_destructive, ["rm -rf /tmp/build", "rm -rf ~/.cache/pip", "dd if=a.iso of=/dev/sdb"]))


def test_two_askings_merge_by_their_answers_and_near_misses_never(chat):
    chat.teach("门禁卡丢了怎么补办？", "带身份证去物业前台补办，工本费20元")
    chat.teach("进楼刷的那个卡找不到了咋整", "带身份证去物业前台补办，工本费20元", "小吴", "王姐")
    chat.teach("游泳池几点关门？", "晚上十点")
    chat.teach("健身房几点关门？", "晚上十点")
    assert sorted(len(entry.wordings) for entry in chat.faq.published()) == [1, 1, 2]
