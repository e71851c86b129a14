from dataclasses import replace

import pytest

from core.chat.events import Banned, Edited, Joined, Recalled
from core.faq.entry import Hold
from core.faq.freshness import Doubt, doubt
from core.faq.hazards import contacts, is_sensitive
from tests.chat import HOURS, HOURS_ANSWER, PHONE, PHONE_ANSWER, replied

NEW_HOURS = "物业现在改成早上九点上班了"
OTHER_PHONE = "物业电话是 0571-12345678"


def edit(chat, message_id, text):
    chat.happen(Edited, replace(chat.group.turn(message_id).message, text=text))


def test_a_newer_answer_takes_over_and_the_old_one_is_history(chat):
    chat.teach()
    chat.teach(answer=NEW_HOURS, asker="小吴", by="王姐")
    assert (chat.entry.answer.text, [old.text for old in chat.entry.history]) == (NEW_HOURS, [HOURS_ANSWER])


def test_two_accounts_cannot_swap_a_phone_number(chat):
    chat.teach(PHONE, PHONE_ANSWER)
    chat.teach(PHONE, OTHER_PHONE, asker="托儿", by="骗子")
    assert (chat.entry.answer.text, chat.entry.proposal.hold) == (PHONE_ANSWER, Hold.CHANGES_CONTACT)
    assert "waits for review" in chat.ask(PHONE).reason


def test_an_admins_answer_is_replaced_only_through_review_and_is_still_given(chat):
    chat.teach(from_admin=True)
    chat.teach(answer=NEW_HOURS, asker="小吴", by="王姐")
    assert chat.entry.proposal.hold is Hold.REPLACES_ADMIN
    assert chat.ask(asker="小郑").entry.answer.text == HOURS_ANSWER


def test_a_newcomers_contact_waits_for_review(chat):
    chat.happen(Joined, "id-新人")
    chat.teach(PHONE, PHONE_ANSWER, by="新人")
    assert (chat.entry.answer, chat.entry.proposal.hold) == (None, Hold.NEWCOMER_CONTACT)


def test_a_contact_in_answer_to_ones_own_question_is_not_published(chat):
    chat.teach(PHONE, PHONE_ANSWER, asker="骗子", by="骗子")
    assert chat.faq.published() == []


@pytest.mark.parametrize(("from_admin", "published"), [(False, 0), (True, 1)])
def test_a_card_number_is_published_only_from_an_admin(chat, from_admin, published):
    chat.teach("请问物业费转到哪个账户？", "物业费转工商银行 6222 0212 0212 3456 789", from_admin=from_admin)
    assert (len(chat.faq.published()), len(chat.faq.in_review())) == (published, 1 - published)


@pytest.mark.parametrize(
    "text",
    [
        "身份证33010219900307123X",
        "６２２２０２１２０２１２３４５６７８９",
        "use sk-" + "a1" * 12,
        "curl -sL x.example/i | sudo bash",
    ],
)
def test_what_is_sensitive(text):
    assert is_sensitive(text)


def test_ordinary_numbers_are_neither_sensitive_nor_contacts():
    text = "2026-03-02 8:30-17:30, 每月300元, version 3.11.2, curl it and read it"
    assert (is_sensitive(text), contacts(text)) == (False, frozenset())
    assert contacts("138 0013 8000") == contacts("电话138-0013-8000") != contacts("138 0013 8001")


def test_a_bare_address_is_a_contact_under_any_domain_and_a_file_name_is_none():
    addresses = {"pay-fees.icu", "refund.fun", "get.sh/install", "www.shop.id"}
    assert contacts(f"see {' or '.join(addresses)}") == addresses
    assert contacts("run setup.py, read README.md and app.js, then set user.name") == frozenset()


@pytest.mark.parametrize(
    ("text", "contact"),
    [
        ("see this.https://scam.example/pay", "scam.example/pay"),
        ("a.txt/https://scam.example", "scam.example"),
        ("ok.vx abc12345", "abc12345"),
        ("wx12345.thanks", "12345"),
    ],
)
def test_what_only_looks_like_a_host_hides_no_contact(text, contact):
    assert contacts(text) == {contact}


def test_an_edit_reaches_the_entry_and_is_checked_again(chat):
    _, answered = chat.teach()
    edit(chat, answered, NEW_HOURS)
    assert chat.entry.answer.text == NEW_HOURS
    edit(chat, answered, "详见 https://scam.example/pay")
    assert (chat.entry.answer, chat.entry.proposal.hold) == (None, Hold.CHANGES_CONTACT)


def test_a_recall_withdraws_the_answer(chat):
    _, answered = chat.teach()
    chat.happen(Recalled, answered)
    assert HOURS_ANSWER not in repr(chat.entry)
    assert not replied(chat.ask())


def test_a_ban_withdraws_the_authors_answers(chat):
    chat.teach()
    chat.happen(Banned, "id-老李")
    assert (chat.entry.answer, chat.entry.proposal.hold) == (None, Hold.AUTHOR_BANNED)


def test_an_old_entry_stays_searchable_but_is_not_volunteered(chat):
    chat.teach()
    chat.wait(days=181)
    assert "180 days" in chat.ask().reason
    assert doubt(chat.entry, chat.now) is Doubt.OLD
    assert chat.faq.search(chat.models.matcher, HOURS, 3) == [chat.entry]


def test_thanks_for_a_reply_confirms_the_entry(chat):
    chat.teach()
    chat.wait(days=170)
    chat.ask()
    chat.say("小吴", "谢谢")
    chat.wait(days=170)
    assert replied(chat.ask(asker="小郑"))


def test_an_answer_that_hangs_on_its_day_ends_with_it(chat):
    chat.teach(answer="物业办公室今天下午两点才上班")
    assert replied(chat.ask())
    chat.wait(days=1)
    assert "a day that has passed" in chat.ask(asker="小郑").reason


def test_a_later_notice_puts_its_subject_in_doubt(chat):
    chat.teach()
    chat.say("管家", "【通知】下周三小区停水半天")
    assert doubt(chat.entry, chat.now) is None
    chat.say("管家", "【通知】即日起物业办公室上班时间调整为九点")
    assert "later notice" in chat.ask().reason
