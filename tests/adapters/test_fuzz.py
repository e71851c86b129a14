"""The parsers of what members type. The file readers are fuzzed in history/test_layouts.py."""

from hypothesis import given, settings
from hypothesis import strategies as st

from adapters.onebot.segments import read_words
from adapters.outgoing import plain, utf16_length
from adapters.wechat_quotes import split_quote
from core.chat.commands import parse_command
from core.chat.message import MAX_TEXT_LENGTH
from core.faq.hazards import contacts, is_sensitive
from core.matcher.conflicts import conflict

PIECES = [
    "「",
    "」\n",
    "- ",
    "：",
    "@",
    "\u2005",
    "`",
    "/faq",
    "[CQ:face",
    "]",
    ",",
    "&#91;",
    "1",
    "a",
    ".",
    "curl ",
    "|",
    "不",
    " ",
    "😀",
]
# Short patterns repeated up to the longest message, which is where a careless expression would hang.
TEXTS = st.builds(
    lambda pieces, times: ("".join(pieces) * times)[:MAX_TEXT_LENGTH],
    st.lists(st.sampled_from(PIECES), max_size=8),
    st.sampled_from([1, 3, 5000]),
)


@settings(max_examples=150)
@given(TEXTS)
def test_no_text_breaks_a_parser_or_comes_out_longer(text):
    assert len(split_quote(text)[1]) <= len(text)
    assert len(read_words(text, "1").text) <= len(text)
    assert utf16_length(plain(text, 2000)) <= 2000
    assert (parsed := parse_command(text)) is None or parsed[1] in text
    assert all(len(contact) <= len(text) for contact in contacts(text))
    assert is_sensitive(text) == is_sensitive(text.replace("1", "１"))
    assert conflict(text, text) is None
