import pytest

from adapters.wechat_quotes import split_quote
from core.chat.message import Quote

RULE = "\n- - - - - - - - - - - - - - -\n"


@pytest.mark.parametrize(
    ("text", "quote", "reply"),
    [
        (f"「小红：物业几点上班」{RULE}八点半", Quote("小红", "物业几点上班"), "八点半"),
        (f'"Ann: wifi password?"{RULE}on the door', Quote("Ann", "wifi password?"), "on the door"),
        (f"「小红：通知：\n「停水」两天」{RULE}收到\n谢谢", Quote("小红", "通知：\n「停水」两天"), "收到\n谢谢"),
        (f"「老王：「小红：几点」{RULE}八点半」{RULE}不对", Quote("老王", "八点半"), "不对"),
        (f"「小红：几点」{RULE}八点".replace("\n", "\r\n"), Quote("小红", "几点"), "八点"),
        (f"「小红：几点」{RULE}".rstrip(), Quote("小红", "几点"), ""),
    ],
)
def test_a_quote_is_split_from_the_reply(text, quote, reply):
    assert split_quote(text) == (quote, reply)


@pytest.mark.parametrize(
    "text", ["", "八点半", "「注意：停水」明天", f"「没有名字」{RULE}好", f"他说「甲：乙」{RULE}丙"]
)
def test_other_text_stays_whole(text):
    assert split_quote(text) == (None, text)


def test_a_quote_whose_dashes_an_editor_has_changed():
    assert split_quote("「小周：几点」 \n– – – – – – – –\n八点") == (Quote("小周", "几点"), "八点")
