from datetime import timedelta

import pytest

from core.chat.events import Imported, ThumbedDown
from core.faq.entry import Hold
from core.group import Mode
from core.learning.imported import take_imported
from core.outcomes import Retracted
from tests.chat import HOURS, HOURS_ANSWER, HOURS_REWORDED, Chat, replied


@pytest.fixture
def taught(chat):
    chat.teach()
    return chat


def store(chat, question, answer="答案"):
    take_imported(chat.group, Imported("g", question, question, answer), chat.now)


def test_a_repeat_in_other_words_is_answered_and_merged(taught):
    assert taught.ask(HOURS_REWORDED).entry.answer.text == HOURS_ANSWER
    assert (taught.entry.times_asked, [w.text for w in taught.entry.wordings]) == (2, [HOURS, HOURS_REWORDED])


@pytest.mark.parametrize(
    ("stored", "asked"),
    [
        ("物业几点上班", "物业几点下班"),
        ("东门晚上几点关", "西门晚上几点关"),
        ("3号楼的电梯什么时候修好", "5号楼的电梯什么时候修好"),
        ("How do I enable dark mode?", "How do I disable dark mode?"),
        ("how to convert pdf to word", "how to convert word to pdf"),
        ("装修押金交多少", "装修押金去哪里交"),
    ],
)
def test_a_near_miss_gets_no_reply_and_does_not_merge(chat, stored, asked):
    store(chat, stored)
    assert not replied(chat.ask(asked))
    chat.fill()
    assert [wording.text for wording in chat.faq.published()[0].wordings] == [stored]


@pytest.mark.parametrize("question", ["门禁卡补办", "wifi password", "？物业几点上班"])
def test_the_same_words_are_always_answered(chat, question):
    store(chat, question)
    assert replied(chat.ask(question))


def test_traditional_characters_repeat_simplified_ones(taught):
    assert replied(taught.ask("請問物業辦公室幾點上班？"))


def test_it_waits_for_the_rest_of_a_split_question(taught):
    asked = taught.say("小吴", HOURS)
    taught.wait(seconds=2)
    assert taught.decision(asked) is None
    taught.wait(seconds=1)
    assert replied(taught.decision(asked))


def test_silent_to_an_old_message(taught):
    asked = taught.say("小吴", HOURS, time=taught.now - timedelta(minutes=6), received=taught.now)
    taught.wait(seconds=5)
    assert "5 minutes old" in taught.decision(asked).reason


def test_silent_to_bots(taught):
    assert taught.ask(from_bot=True) is None


@pytest.mark.parametrize("name", ["@老李 ", "老李："])
def test_silent_to_a_question_put_to_one_member(taught, name):
    assert "named member" in taught.ask(name + HOURS).reason


def test_silent_when_a_member_has_already_answered(taught):
    asked = taught.say("小吴", HOURS)
    taught.say("王姐", "八点半上班", after=2, reply_to=asked)
    taught.wait(seconds=5)
    assert "already answered" in taught.decision(asked).reason


def test_an_entry_is_given_once_in_ten_minutes(taught):
    assert replied(taught.ask())
    assert "last 10 minutes" in taught.ask(asker="小郑", after=500).reason
    assert replied(taught.ask(asker="小王", after=120))


def test_silent_while_the_answer_is_in_sight(models):
    chat = Chat(models, size=2)
    chat.say("小周", HOURS)
    chat.say("老李", HOURS_ANSWER)
    chat.fill(1)
    assert "in sight" in chat.ask().reason
    chat.fill(5)
    assert replied(chat.ask(asker="小郑"))


def test_at_most_six_replies_in_ten_minutes(chat):
    questions = [f"{number}号楼的管家是谁" for number in range(1, 9)]
    for question in questions:
        store(chat, question)
    assert [replied(chat.ask(question, question[0])) for question in questions] == [True] * 6 + [False] * 2


def test_asked_mode_is_silent_and_listen_mode_only_takes_note(models):
    asked, listening = Chat(models, default_mode=Mode.ASKED), Chat(models, default_mode=Mode.LISTEN)
    asked.teach(), listening.teach()
    assert "asked mode" in asked.ask().reason
    assert not listening.ask().reply.spoken


@pytest.mark.parametrize("objection", ["不对", "wrong", "👎"])
def test_an_objection_stops_that_match_at_once(taught, objection):
    taught.ask(HOURS_REWORDED)
    taught.say("小吴", objection)
    taught.wait(hours=1)
    assert "called wrong" in taught.ask(HOURS_REWORDED, "小郑").reason
    assert replied(taught.ask(HOURS, "小王", after=100))


def retractions(chat):
    return [outcome for outcome in chat.outcomes if isinstance(outcome, Retracted)]


def test_two_members_retract_a_reply_and_one_member_twice_does_not(taught):
    sent = f"bot-{taught.ask().reply.asking}"
    taught.say("小郑", "不对", reply_to=sent)
    taught.happen(ThumbedDown, sent, "id-小郑")
    assert not retractions(taught)
    taught.happen(ThumbedDown, sent, "id-王姐")
    assert len(retractions(taught)) == 1
    assert (taught.entry.answer, taught.entry.proposal.hold) == (None, Hold.DISPUTED)


def test_only_an_admin_retracts_what_an_admin_said(chat):
    chat.teach(from_admin=True)
    sent = f"bot-{chat.ask().reply.asking}"
    for member in ("a", "b", "c"):
        chat.happen(ThumbedDown, sent, member)
    assert not retractions(chat)
    chat.happen(ThumbedDown, sent, "d", from_admin=True)
    assert retractions(chat)


def test_wrong_said_to_a_member_is_no_objection(taught):
    taught.ask()
    remark = taught.say("王姐", "周末好像也开门")
    taught.say("老李", "不对", reply_to=remark)
    assert taught.entry.refused == ()


def test_search_crosses_languages(chat):
    store(chat, "停车费在哪里交"), store(chat, HOURS), store(chat, "How do I reset my password?")
    found = [chat.faq.search(chat.models.matcher, query, 3)[0].question for query in ("parking fee", "重置密码")]
    assert found == ["停车费在哪里交", "How do I reset my password?"]
    assert chat.faq.search(chat.models.matcher, "quantum chromodynamics", 3) == []


def test_another_number_rules_an_entry_out_before_the_verifier_is_asked(chat):
    store(chat, "3号楼的电梯什么时候修好")
    assert "differs (number)" in chat.ask("5号楼的电梯什么时候修好？").reason
