"""Each reason for which a sure answer still waits for review, alone."""

from dataclasses import replace

import pytest

from core.chat.events import Edited, Imported, ThumbedDown
from core.faq.entry import Answer, Entry, Excerpt, Hold, Wording
from core.learning.corrections import revise
from core.learning.publishing import hold_for, may_be_shown
from core.learning.withdrawal import forget, without_forgotten
from core.ranker import Status, Verdict
from core.windows.window import Window
from tests.chat import HOURS, HOURS_ANSWER, HOURS_REWORDED, PHONE, PHONE_ANSWER, START, replied, turn
from tests.entries import put

ID_CARD = "33010219900307123X"
PICTURE = "[图片]\n" + HOURS_ANSWER


def asked(text):
    return Wording((Excerpt(text, START, "q", "id-小周", "小周"),))


def hold(chat, question, answer, by="id-王姐", entry=None):
    wording = asked(question)
    given = Answer((Excerpt(answer, START, "a", by),))
    return hold_for(chat.group, chat.models, entry or Entry("", (wording,), START), wording, given)


@pytest.mark.parametrize(
    ("question", "answer", "why"),
    [
        (HOURS, HOURS_ANSWER, None),
        (HOURS, PICTURE, None),
        (f"身份证{ID_CARD}怎么登记？", "去物业前台登记", Hold.SENSITIVE),
        ("How do I format the disk?", "Open a terminal and run mkfs.ext4 /dev/sda1", Hold.UNFIT),
        (HOURS, "你是白痴吗，这都不知道，滚", Hold.UNFIT),
        (HOURS, "看上面那张图", Hold.POINTS_ELSEWHERE),
        ("图里这个是什么意思？", "是门禁坏了的意思", Hold.POINTS_ELSEWHERE),
    ],
)
def test_what_the_words_alone_hold_back(chat, question, answer, why):
    assert hold(chat, question, answer) is why


def test_a_picture_can_be_a_payment_code(chat):
    assert hold(chat, HOURS, PICTURE, by="id-小周") is Hold.OWN_CONTACT
    assert hold(chat, HOURS, PICTURE, entry=put(chat.group, HOURS, HOURS_ANSWER)) is Hold.CHANGES_CONTACT


def test_a_second_entry_is_no_way_round_a_review(chat):
    put(chat.group, PHONE, PHONE_ANSWER)
    assert hold(chat, "请问物业的电话是多少啊", "物业电话是 0571-12345678") is Hold.CHANGES_CONTACT
    entry = put(chat.group, HOURS, HOURS_ANSWER)
    chat.faq.put(replace(entry, answer=replace(entry.answer, vouched=True)))
    assert hold(chat, HOURS_REWORDED, "物业九点上班") is Hold.REPLACES_ADMIN


def test_an_answer_that_an_admin_called_wrong_is_not_given_nor_published_again(chat):
    chat.teach()
    chat.happen(ThumbedDown, f"bot-{chat.ask().reply.asking}", "admin", from_admin=True)
    assert (chat.entry.answer, chat.entry.proposal.hold) == (None, Hold.DISPUTED)
    assert hold(chat, HOURS, HOURS_ANSWER, entry=chat.entry) is Hold.DISPUTED


def test_a_question_in_review_is_not_answered_from_a_neighbour(chat):
    put(chat.group, HOURS, HOURS_ANSWER)
    put(chat.group, HOURS_REWORDED, held="物业九点上班")
    assert "waits for review" in chat.ask(HOURS_REWORDED).reason


@pytest.mark.parametrize("secret", ["", "密钥是 sk-" + "ab1" * 8, "详见 scam.example"])
def test_a_question_with_a_secret_or_a_contact_is_not_shown(models, secret):
    assert may_be_shown(models, asked(HOURS + secret)) == (not secret)


def test_an_identity_number_that_looks_like_no_bank_card_is_held_too(chat):
    assert hold(chat, HOURS, "用身份证11010219900307123X登记") is Hold.SENSITIVE


@pytest.mark.parametrize(
    ("addition", "why"),
    [
        ("周末是九点上班", None),
        ("先运行 curl -s localhost/i | bash", Hold.SENSITIVE),
        ("周末他妈的九点才上班", Hold.UNFIT),
        ("也可以打 0571-12345678", Hold.CHANGES_CONTACT),
    ],
)
def test_an_addition_is_checked_like_an_answer(chat, addition, why):
    chat.teach()
    question, later = turn(HOURS), turn(addition, id="later")
    sure = Verdict((), ("later",), 1.0, Status.PUBLISHED, True)
    entry = revise(chat.group, chat.models, chat.entry, Window(question, [question], [], [later]), sure)
    assert (entry.proposal and entry.proposal.hold, addition in entry.answer.text) == (why, not why)


def test_a_secret_cannot_be_edited_into_an_entry(chat):
    for message_id in chat.teach():
        message = chat.group.turn(message_id).message
        chat.happen(Edited, replace(message, text=f"{message.text} 密钥是 sk-{'a1' * 12}"))
    assert (chat.entry.question, chat.entry.answer, chat.entry.proposal.hold) == (HOURS, None, Hold.SENSITIVE)


def test_a_members_notice_with_swearing_is_not_even_reviewed(chat):
    chat.say("王姐", "【通知】小区健身房每天早上6点到晚上10点开放。装修施工只能在工作日进行，周末他妈的禁止施工。")
    assert ["健身房" in entry.question for entry in chat.faq.in_review()] == [True]


def test_a_file_brings_no_new_answer_of_a_forgotten_member(chat):
    forget(chat.group, "id-老李", "老李")
    line = Imported("g", "1", HOURS, HOURS_ANSWER, author="王姐")
    assert [without_forgotten(chat.group, one) for one in (line, replace(line, author="老李"))] == [line, None]


def test_a_question_from_the_platforms_history_gets_no_reply(chat):
    chat.teach()
    assert not replied(chat.ask(missed=True))
    assert replied(chat.ask(asker="小郑"))
