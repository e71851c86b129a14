import pytest

from adapters.wechat_quotes import split_exported_quote, split_quote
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


def card(title, quoted, kind=57):
    refers = f"<refermsg><type>1</type><displayname>小周</displayname><content>{quoted}</content></refermsg>"
    return f'<?xml version="1.0"?>\n<msg><appmsg><title>{title}</title><type>{kind}</type>{refers}</appmsg></msg>'


def test_a_quote_in_raw_xml():
    assert split_quote(card("八点 &amp; 九点", "几点")) == (Quote("小周", "几点"), "八点 & 九点")
    nested = card("几点", "在吗").replace("<", "&lt;")
    assert split_quote("wxid_a:\n" + card("八点", nested)) == (Quote("小周", "几点"), "八点")
    for other in (card("a link", "", kind=5), card("八点", "几点")[:-3]):
        assert split_quote(other) == (None, other)


@pytest.mark.parametrize(
    "text",
    [
        "八点\n半 @王 姐\u2005\n引用：小周: 几点[疑问]\n上班",
        "八点\n半 @王 姐\u2005[引用 小周：几点[疑问]\n上班]",
        "八点\n半 @王 姐\u2005\n\n[引用](2026-03-02 09:00:00)小周:几点[疑问]\n上班",
        "> 小周(wxid_a) 03-02 09:00:00\n> 几点[疑问]\n> 上班\n八点\n半 @王 姐\u2005",
        "[回复 小周: 几点[疑问]\n上班]八点\n半 @王 姐\u2005",
    ],
)
def test_an_exporters_quote_is_one_only_in_an_export(text):
    assert split_exported_quote(text) == (Quote("小周", "几点[疑问]\n上班"), "八点\n半 @王 姐\u2005")
    assert split_quote(text) == (None, text)


@pytest.mark.parametrize(
    "text", ["> pip install x\n就行", "引用：论文里要写出处", "点[引用 ]按钮就行", "见下\n引用：要写出处"]
)
def test_what_only_looks_like_an_exporters_quote_stays_whole(text):
    assert split_exported_quote(text) == (None, text)
