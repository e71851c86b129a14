import pytest

from core.chat.message import Mention, Message
from core.chat.turn import make_turn
from tests.chat import START, turn

SPOKE = [turn("hi", sender) for sender in ("刘建国", "dana_k", "Lee Park", "bob")]


def read(text, **fields):
    return make_turn(Message(group="g", id="2", time=START, sender="x", text=text, **fields), SPOKE)


@pytest.mark.parametrize(
    ("typed", "kept"),
    [
        ("@刘建国先关总阀", "先关总阀"),
        ("＠刘建国 先关总阀", "先关总阀"),
        ("[CQ:at,qq=123456] 先关总阀", "先关总阀"),
        ("@5栋301 孙丽 13900000111 先关总阀", "先关总阀"),
        ("先关总阀 @2-1-301 孙丽\u2005", "先关总阀"),
        ("bob, dana_k: reboot it", "reboot it"),
        ("@Lee Park reboot it", "reboot it"),
        ("Reboot it. cc @Omar Haddad", "Reboot it."),
        ("Ask @dana_k at the desk", "Ask a member at the desk"),
        ("钥匙在@刘建国 那里", "钥匙在某位群友 那里"),
        ("去找@刘建国", "去找某位群友"),
    ],
)
def test_a_name_goes_and_leaves_no_hole(typed, kept):
    assert read(typed).text == kept
    assert read(typed).addressees


@pytest.mark.parametrize(
    "text",
    [
        "ask @helpdesk_bot",
        "@helpdesk_bot does that",
        "@town_news",
        "关注 @town_news",
        "npm i @types/node",
        "use `@bob`",
    ],
)
def test_a_handle_that_is_the_answer_stays(text):
    assert (read(text).text, read(text).addressees) == (text, ())


def test_the_platforms_own_mention_names_a_member_by_id():
    found = read("@Ann Lee where is it", mentions=(Mention("@Ann Lee", "42"),))
    assert (found.text, found.addressees) == ("where is it", ("42",))


def test_everyone_is_no_addressee():
    assert (read("@所有人 停水了").text, read("@所有人 停水了").addressees) == ("停水了", ())
