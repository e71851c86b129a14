import copy
from dataclasses import replace

import pytest

from bot.chat.answers import reply_text
from core.chat.events import Imported, ThumbedDown, ThumbedUp
from core.faq.freshness import doubt
from core.group import Mode
from core.learning.imported import take_imported
from core.outcomes import Retracted
from tests.chat import HOURS, HOURS_ANSWER, HOURS_REWORDED, Chat, replied


@pytest.fixture
def unsure(models):
    """Sure only of the very same words."""
    matcher = copy.copy(models.matcher)
    matcher.thresholds = replace(matcher.thresholds, sure=1.1)
    return replace(models, matcher=matcher)


@pytest.fixture
def chat(unsure):
    chat = Chat(unsure)
    chat.teach()
    return chat


def hinted(chat, question=HOURS_REWORDED, asker="小吴"):
    asked = chat.say(asker, question)
    chat.wait(seconds=120)
    if reply := chat.group.replies.get(asked):
        chat.group.replies[asked] = replace(reply, message_id="hint")
    return chat.decision(asked)


def test_a_hint_comes_when_nobody_has_helped_for_two_minutes(chat):
    asked = chat.say("小吴", HOURS_REWORDED)
    chat.say("小郑", "同问", after=10)
    chat.wait(seconds=109)
    assert not replied(chat.decision(asked))
    chat.wait(seconds=1)
    text = reply_text(chat.decision(asked))
    assert chat.decision(asked).reply.hint
    assert all(part in text for part in ("也许", HOURS, HOURS_ANSWER))
    assert [wording.text for wording in chat.entry.wordings] == [HOURS]


@pytest.mark.parametrize(("text", "quoting"), [("八点半上班", False), ("你说的是哪个物业？", True), ("[图片]", True)])
def test_no_hint_once_a_member_has_begun_to_help(chat, text, quoting):
    asked = chat.say("小吴", HOURS_REWORDED)
    chat.say("王姐", text, reply_to=asked if quoting else None)
    chat.wait(minutes=3)
    assert "begun to help" in chat.decision(asked).reason


def test_a_full_window_waits_for_its_hint_and_gives_it_once(chat):
    asked = chat.say("小吴", HOURS_REWORDED)
    chat.fill(15)
    chat.wait(days=2)
    assert [o.reply.asking for o in chat.outcomes if replied(o)] == [asked]
    assert len(chat.closed(asked).ranking) == 10


@pytest.mark.parametrize("window_closed", [False, True])
def test_the_askers_thanks_make_the_wording_sure(chat, window_closed):
    hinted(chat)
    chat.happen(ThumbedUp, "hint", "id-路人")
    assert len(chat.faq.published()[0].wordings) == 1
    if window_closed:
        chat.fill()
        chat.happen(ThumbedUp, "hint", "id-小吴")
    else:
        chat.say("小吴", "谢谢")
    chat.wait(days=2)
    assert not chat.ask(HOURS_REWORDED, "小郑").reply.hint
    assert chat.entry.times_asked == 3


def test_calling_a_hint_wrong_bars_the_match_and_spares_the_entry(chat):
    hinted(chat)
    chat.say("小吴", "不对")
    chat.happen(ThumbedDown, "hint", "admin", from_admin=True)
    assert sum(isinstance(outcome, Retracted) for outcome in chat.outcomes) == 1
    assert doubt(chat.faq.published()[0], chat.now) is None
    chat.wait(hours=1)
    for again in (HOURS_REWORDED, f"请问{HOURS_REWORDED}"):
        assert "called wrong" in hinted(chat, again, "小郑").reason
    assert replied(chat.ask(HOURS, "小王"))


def test_the_asker_can_dismiss_a_reply(chat):
    sent = f"bot-{chat.ask().reply.asking}"
    chat.happen(ThumbedDown, sent, "id-小吴")
    assert isinstance(chat.outcomes[-1], Retracted)
    assert chat.entry.answer


def test_at_most_three_hints_in_ten_minutes(unsure):
    chat = Chat(unsure)
    for number in range(1, 6):
        take_imported(chat.group, Imported("g", str(number), f"{number}号楼的管家电话是多少", "前台有"), chat.now)
    asked = [chat.say(f"邻居{number}", f"请问{number}号楼的管家电话是多少啊", after=61) for number in range(1, 6)]
    chat.wait(minutes=3)
    assert [replied(chat.decision(one)) for one in asked] == [True] * 3 + [False] * 2


def test_sure_mode_gives_no_hint_and_listen_mode_only_notes_it(unsure):
    sure, listening = Chat(unsure, default_mode=Mode.SURE), Chat(unsure, default_mode=Mode.LISTEN)
    sure.teach(), listening.teach()
    assert not replied(hinted(sure))
    assert replied(sure.ask(after=600))
    reply = hinted(listening).reply
    assert (reply.hint, reply.spoken) == (True, False)


def test_a_likely_repeat_is_offered_as_a_wording_and_not_listed_as_unanswered(chat):
    hinted(chat)
    chat.fill()
    assert chat.faq.unanswered() == []
    assert [(asked.wordings[0].text, like.question) for asked, like in chat.faq.offered_wordings()] == [
        (HOURS_REWORDED, HOURS)
    ]


def test_thanks_do_not_make_swearing_a_wording(chat):
    assert hinted(chat, f"{HOURS} shit").reply.hint
    chat.say("小吴", "谢谢")
    assert [wording.text for wording in chat.entry.wordings] == [HOURS]
