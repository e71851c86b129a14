"""Adding an entry in one message, and acting on a list by number."""

import pytest

from bot.chat.lists import note_sent
from core.chat.message import Quote
from core.learning.curation import Curator
from tests.entries import pairs, put

GYM, POOL, BINS = "When does the gym open?", "Where is the pool?", "When are the bins emptied?"
LIFT, KEY = "Who repairs the lift?", "Where do I get a new key?"


def admin(chat, text, **fields):
    return chat.command("Ann", text, from_admin=True, **fields)


def listed(chat, text="/faq", sender="Ann", **fields):
    """The id and text of the list, once it is sent."""
    shown = chat.command(sender, text, from_admin=sender == "Ann", **fields)
    command = chat.events[-1].id
    note_sent(command, f"bot-{command}", chat.group)
    return f"bot-{command}", shown


@pytest.fixture
def chat(chat):
    for times, (question, answer) in enumerate([(BINS, "Fridays"), (POOL, "In block B"), (GYM, "At six")], 1):
        put(chat.group, question, answer, times_asked=times)
    put(chat.group, LIFT, times_asked=2)
    put(chat.group, KEY)
    return chat


@pytest.mark.parametrize(
    ("text", "question", "answer"),
    [
        ("/save Is there wifi? | Yes, in the hall", "Is there wifi?", "Yes, in the hall"),
        ("/收录有无线网吗｜大堂有", "有无线网吗", "大堂有"),
        ("/收录 有无线网吗丨大堂有\n密码问前台", "有无线网吗", "大堂有\n密码问前台"),
        ("/save What is `a | b`? | A pipe: ls | wc", "What is `a | b`?", "A pipe: ls | wc"),
        ("/save What does || mean?|Or", "What does || mean?", "Or"),
        ("/save 2 cars allowed? | No", "2 cars allowed?", "No"),
        ("/收录 2号楼在哪 | 东门旁", "2号楼在哪", "东门旁"),
    ],
)
def test_save_adds_a_pair_in_one_message(chat, text, question, answer):
    listed(chat, "/unanswered")
    before = pairs(chat.group)
    assert question in admin(chat, text)
    assert pairs(chat.group) == before | {question: answer}


def test_saving_a_known_question_says_that_it_changed_and_can_be_undone(chat):
    assert admin(chat, f"/save {GYM} | At seven").startswith("Changed")
    Curator(chat.group, chat.now).undo(*chat.group.undo)
    assert pairs(chat.group)[GYM] == "At six"


@pytest.mark.parametrize(
    "text",
    ["/save wifi? |", "/save | yes", "/save 1", "/save 1 ps | wc", "/fix 1", "/fix 3 x", "/fix 0 x", "/drop 1 9"],
)
def test_an_unclear_command_changes_nothing(chat, text):
    listed(chat, "/unanswered")
    assert admin(chat, text)
    assert not chat.group.undo


@pytest.mark.parametrize("text", ["/fix 2:30 pm", "/fix 2.5 euros", "/更正 2号楼", "/更正 2条路都行"])
def test_an_answer_that_starts_with_a_digit_names_no_item(chat, text):
    admin(chat, text, reply_to=listed(chat)[0])
    assert not chat.group.undo


@pytest.mark.parametrize(
    "text",
    [
        "/fix 2 Roof",
        "/fix 2. Roof",
        "/fix #2: Roof",
        "/更正2 Roof",
        "/更正 ２、Roof",
        "/更正第2条：Roof",
        "/fix 2|Roof",
    ],
)
def test_a_number_is_read_as_people_type_it(chat, text):
    listed(chat)
    assert POOL in admin(chat, text)
    assert pairs(chat.group) == {GYM: "At six", POOL: "Roof", BINS: "Fridays"}


def test_numbers_mean_the_list_as_it_was_shown(chat):
    listed(chat)
    put(chat.group, "Is there a sauna?", "No", times_asked=9)
    admin(chat, "/drop 1")
    assert "already gone" in admin(chat, "/drop 1")
    admin(chat, "/fix 2 Rof")
    admin(chat, "/fix 2 Roof")
    assert pairs(chat.group) == {"Is there a sauna?": "No", POOL: "Roof", BINS: "Fridays"}
    admin(chat, "/删除 2、3")
    assert pairs(chat.group) == {"Is there a sauna?": "No"}


def test_an_entry_that_changed_since_the_list_is_left_alone(chat):
    listed(chat)
    admin(chat, f"/save {GYM} | At seven")
    assert "has changed" in admin(chat, "/drop 1")
    assert pairs(chat.group)[GYM] == "At seven"


def test_with_two_lists_in_view_the_admin_must_reply_to_one(chat):
    own, _ = listed(chat)
    listed(chat, "/unanswered", "Bob")
    assert "which list" in admin(chat, "/drop 1")
    assert not chat.group.undo
    assert GYM in admin(chat, "/drop 1", reply_to=own)


def test_a_list_of_another_topic_an_old_one_and_an_unsent_one_are_not_in_view(chat):
    old, _ = listed(chat)
    assert "which list" in admin(chat, "/drop 1", topic="7")
    chat.wait(hours=2)
    assert "which list" in admin(chat, "/drop 1")
    admin(chat, "/faq")
    assert "which list" in admin(chat, "/drop 1")
    assert GYM in admin(chat, "/drop 1", reply_to=old)


def test_a_number_in_reply_to_a_member_erases_nothing(chat):
    listed(chat)
    remark = chat.say("Bob", "number 2 is out of date")
    assert "which list" in admin(chat, "/drop 2", reply_to=remark)
    assert chat.group.turn(remark).text


@pytest.mark.parametrize("cut", [None, 60])
def test_a_quote_finds_the_list_by_its_words(chat, cut):
    _, text = listed(chat)
    listed(chat, "/unanswered", "Bob")
    assert POOL in admin(chat, "/drop 2", quote=Quote("FAQ Bot", text[:cut] + "…" * bool(cut)))


def test_a_cut_quote_that_fits_two_lists_is_refused(chat):
    _, text = listed(chat)
    admin(chat, "/drop 3")
    listed(chat)
    assert "which list" in admin(chat, "/drop 2", quote=Quote("FAQ Bot", text[:50]))


@pytest.mark.parametrize("text", ["/save 2 At the desk", "/收录 2 | At the desk", "/fix 2 At the desk"])
@pytest.mark.parametrize("replying", [False, True])
def test_an_unanswered_question_is_answered_by_number(chat, text, replying):
    shown, _ = listed(chat, "/unanswered")
    put(chat.group, "Is there a sauna?", times_asked=9)
    assert KEY in admin(chat, text, reply_to=shown if replying else None)
    assert pairs(chat.group)[KEY] == "At the desk"


def test_a_members_message_is_saved_as_the_answer_to_a_number(chat):
    listed(chat, "/unanswered")
    admin(chat, "/save 1", reply_to=chat.say("Bob", "Otis does"))
    answer = chat.faq.word_for_word(LIFT).answer
    assert (answer.text, answer.author, answer.vouched) == ("Otis does", "Bob", True)


@pytest.mark.parametrize("text", ["/save wifi? | yes", "/fix 1 never", "/drop 1"])
def test_members_can_do_none_of_it(chat, text):
    shown, words = listed(chat, sender="Bob")
    chat.command("Bob", text, reply_to=shown)
    assert not chat.group.undo
    assert "/drop" not in words


def test_a_remembered_list_holds_no_words(chat):
    listed(chat)
    assert not [word for word in ("gym", "six", "Ann") if word in repr(chat.group.profile)]
