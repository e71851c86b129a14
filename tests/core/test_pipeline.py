from core.chat.message import MAX_TEXT_LENGTH, Kind, Quote
from core.outcomes import Asked
from core.ranker import Status
from tests.chat import HOURS, HOURS_ANSWER, Chat


def questions(chat):
    return [outcome.turn.id for outcome in chat.outcomes if isinstance(outcome, Asked)]


def test_a_window_closes_at_its_tenth_turn(chat):
    asked = chat.say("小周", HOURS)
    answered = chat.say("老李", HOURS_ANSWER)
    chat.fill(8)
    chat.say("机器人", "每日播报", from_bot=True)
    chat.say("系统", "某人加入了群聊", kind=Kind.SERVICE)
    chat.say("小周", "/help")
    assert not chat.closed(asked)
    chat.fill(1)
    closed = chat.closed(asked)
    assert (closed.status, closed.answer, len(closed.ranking)) == (Status.PUBLISHED, (answered,), 10)
    assert (chat.entry.question, chat.entry.answer.text, chat.entry.answer.author) == (HOURS, HOURS_ANSWER, "老李")


def test_overlapping_questions_each_get_their_own_answer(chat):
    hours, parking = chat.say("小周", HOURS), chat.say("小吴", "地下车位的停车费一个月多少钱？")
    fee, time = chat.say("王姐", "停车费每月300元"), chat.say("老李", HOURS_ANSWER)
    chat.fill()
    assert (chat.closed(hours).answer, chat.closed(parking).answer) == ((time,), (fee,))


def test_each_topic_has_its_own_window(chat):
    asked = chat.say("小周", HOURS, topic="1")
    chat.say("老李", HOURS_ANSWER, topic="2")
    chat.fill(topic="2")
    assert not chat.closed(asked)
    chat.fill(topic="1")
    assert chat.closed(asked).answer == ()


def test_a_quiet_group_settles_on_a_good_answer(chat):
    asked = chat.say("小周", HOURS)
    chat.say("老李", HOURS_ANSWER)
    chat.wait(seconds=599)
    assert not chat.closed(asked)
    chat.wait(seconds=1)
    assert chat.closed(asked).status is Status.PUBLISHED


def test_without_an_answer_it_waits_a_day_and_lists_the_question(chat):
    asked = chat.say("小周", HOURS)
    chat.say("小吴", "同问")
    chat.say("老李", "不知道")
    chat.wait(hours=23)
    assert not chat.closed(asked)
    chat.wait(hours=1)
    assert chat.closed(asked).status is Status.DROPPED
    assert [entry.question for entry in chat.faq.unanswered()] == [HOURS]


def test_a_late_answer_counts_for_seven_days_if_it_quotes_the_question(models):
    for days, published in ((6, 1), (8, 0)):
        chat = Chat(models)
        asked = chat.say("小周", HOURS)
        chat.fill(30)
        chat.wait(days=days)
        chat.say("老李", HOURS_ANSWER, reply_to=asked)
        assert len(chat.faq.published()) == published


def test_a_split_question_and_a_split_answer_are_each_one_text(chat):
    chat.say("小周", "请问装修押金怎么退？")
    chat.say("小周", "需要带什么", after=5)
    chat.say("老李", "装修完先找物业验收，验收通过后押金才能退")
    chat.say("老李", "带上押金收据和业主身份证去物业前台办", after=8)
    chat.say("小周", "好的谢谢")
    chat.fill()
    assert chat.entry.wordings[0].text == "请问装修押金怎么退？ 需要带什么"
    assert len(chat.entry.answer.parts) == 2


def test_a_quote_becomes_a_link_and_is_no_new_question(chat):
    asked = chat.say("小周", HOURS)
    answered = chat.say("老李", HOURS_ANSWER, quote=Quote("小周", HOURS[:8] + "…"))
    assert chat.group.turn(answered).message.reply_to == asked
    assert questions(chat) == [asked]


def test_names_are_stripped_from_an_answer(chat):
    chat.teach(answer=f"@小周 {HOURS_ANSWER}")
    assert chat.entry.answer.text == HOURS_ANSWER


def test_a_question_of_the_moment_is_no_faq(chat):
    chat.teach("谁的车挡路了？", "我的，马上下来挪")
    chat.teach("are you coming tonight?", "yes, on my way")
    assert chat.faq.published() == []


def test_a_message_is_taken_in_once(chat):
    chat.teach()
    before = chat.entry
    for event in list(chat.events):
        chat.take(event)
    assert chat.entry == before


def test_an_overlong_message_is_a_turn_without_words(chat):
    said = chat.say("小周", HOURS * MAX_TEXT_LENGTH)
    assert (chat.group.turn(said).text, questions(chat)) == ("", [])
