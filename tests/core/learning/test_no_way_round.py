"""What one member, or two accounts, must not be able to do to an FAQ."""

from dataclasses import replace

from bot.chat.commands import Commands
from bot.service.batch import take_batch
from core.chat.events import Edited, Pinned, Recalled
from core.chat.message import Message
from core.faq.entry import Hold
from core.faq.freshness import Doubt, doubt
from core.group import Mode
from core.learning.curation import Curator
from core.learning.publishing import say_the_same
from core.matcher.conflicts import same_error
from tests.chat import HOURS, HOURS_ANSWER, replied

NOTICE = "【通知】小区健身房每天早上6点到晚上10点开放。装修施工只能在工作日进行，周末禁止施工。"


def edit(chat, message_id, text):
    chat.happen(Edited, replace(chat.group.turn(message_id).message, text=text))


def test_another_link_never_gets_the_first_ones_answer(chat):
    chat.teach("What is https://pay.acme.example used for?", "It is our official payment site for the monthly fee")
    for entry in chat.faq.in_review():
        Curator(chat.group, chat.now).approve(entry.id)
    assert not replied(chat.ask("What is https://acme-pay.example used for?"))


def test_a_member_cannot_silence_an_admins_answer_to_its_own_question(chat):
    chat.teach(from_admin=True)
    chat.say("路人", "不对", reply_to=f"bot-{chat.ask().reply.asking}")
    assert doubt(chat.entry, chat.now) is Doubt.CALLED_WRONG
    assert replied(chat.ask(asker="小郑", after=700))


def test_a_changed_handle_or_picture_waits_for_review(chat):
    question = "How do I get a refund for my ticket?"
    chat.teach(question, "You can request a refund through @acme_refunds_bot within 14 days")
    chat.teach(question, "You can request a refund through @acme_refundz_bot within 14 days", "shill", "crook")
    assert ("refunds_bot" in chat.entry.answer.text, chat.entry.proposal.hold) == (True, Hold.CHANGES_CONTACT)


def test_an_admins_chatter_lends_no_weight_to_a_members_correction(chat):
    answered = chat.say("管家", HOURS_ANSWER, reply_to=chat.say("小周", HOURS), from_admin=True)
    chat.wait(minutes=10)
    chat.say("路人", "不对，你说错了，早就不是这个时间了", reply_to=answered)
    chat.say("管家", "哈哈", from_admin=True)
    chat.fill()
    assert chat.entry.answer.text == HOURS_ANSWER


def test_a_retraction_counts_at_once(chat):
    answered = chat.say("老李", HOURS_ANSWER, reply_to=chat.say("小周", HOURS))
    chat.wait(hours=1)
    chat.say("老李", "不好意思我说错了，这条作废", reply_to=answered)
    assert chat.faq.published() == []


def test_repeating_an_outdated_answer_does_not_revive_it(chat):
    chat.teach()
    chat.faq.put(replace(chat.entry, noticed=chat.now))
    chat.teach(asker="小吴", by="王姐")
    assert doubt(chat.entry, chat.now) is Doubt.LATER_NOTICE


def test_editing_a_notice_brings_back_no_deleted_passage(chat):
    posted = chat.say("管家", NOTICE, from_admin=True)
    Curator(chat.group, chat.now).delete(next(e.id for e in chat.faq.published() if "装修" in e.question))
    edit(chat, posted, NOTICE.replace("6点", "7点"))
    assert "7点" in chat.entry.answer.text


def test_a_members_edit_removes_nothing_that_an_admin_pinned(chat):
    posted = chat.say("王姐", NOTICE)
    chat.happen(Pinned, chat.group.turn(posted).message, by_admin=True)
    edit(chat, posted, "哈哈")
    assert [doubt(entry, chat.now) for entry in chat.faq.published()] == [Doubt.QUESTIONED] * 2


def test_a_reply_whose_answer_is_recalled_later_in_its_batch_is_not_sent(chat):
    _, answered = chat.teach()
    chat.group.profile = replace(chat.group.profile, present=True)
    later = chat.now.replace(minute=chat.now.minute + 1)
    events = [
        Message(group="g", id="a", time=chat.now, sender="小吴", text=HOURS),
        Message(group="g", id="b", time=later, sender="小郑", text="哈哈"),
        Recalled("g", later, answered),
    ]
    effects = take_batch(Commands(chat.models, Mode.AUTO, ""), chat.rules, events, later, True, chat.group)
    assert (effects.deliveries, len(chat.group.replies)) == ([], 0)


def test_the_same_words_in_another_order_are_another_fact():
    assert say_the_same("open 9 to 5", "It is open 9 to 5.")
    assert not say_the_same("open 9 to 5", "open 5 to 9")


def test_errors_that_share_only_a_last_line_or_a_start_differ():
    log = "npm ERR! code {}\nnpm ERR! A complete log of this run can be found in: x.log"
    build = "error: failed to run custom build command for `{}`"
    assert not same_error(log.format("EACCES"), log.format("ERESOLVE"))
    assert not same_error(build.format("openssl-sys"), build.format("ring"))


def test_a_question_that_says_nothing_gets_nothing_even_after_a_silence(chat):
    chat.teach("Windows 上装 numpy 报错，要怎么继续？", "先升级 pip，再运行 pip install numpy 就可以了")
    chat.say("阿猫", "我晚上再看看这个问题")
    asked = chat.say("路人", "那要怎么弄呢？", after=900)
    chat.wait(minutes=3)
    assert chat.faq.published() and asked not in chat.group.replies


def test_swearing_becomes_no_wording_no_open_question_and_no_notice(chat):
    chat.teach()
    assert replied(chat.ask(f"{HOURS} shit"))
    chat.say("小郑", "请问地下车库他妈的怎么办理月卡？", after=700)
    chat.fill()
    chat.say("路人", "【通知】小区健身房他妈的每天早上6点到晚上10点开放。", after=700)
    assert [wording.text for wording in chat.entry.wordings] == [HOURS]


def test_abuse_cannot_be_edited_into_an_entry(chat):
    asked, answered = chat.teach()
    edit(chat, asked, "物业那帮傻逼几点上班？")
    assert chat.entry.question == HOURS
    edit(chat, answered, "物业那帮傻逼八点半上班")
    assert (chat.entry.answer, chat.entry.proposal.hold) == (None, Hold.UNFIT)
