import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from adapters.outgoing import utf16_length
from adapters.telegram.text import read_entities, write_entities
from tests.servers.bot_api import mentions_outside_code

PIECES = ["`", "```", "\n", " ", "@alice", "@types/node", "😀", "字" * 2040, "py", "<b>", "*"]


@pytest.mark.parametrize(
    "text",
    [
        "😀 run `npm i @types/node` first",
        "so:\n```python\n@cache\ndef f(): ...\n```\nthen <b>*this*</b>",
        "```\nplain block\n```",
        "write to ann@example.com or see https://medium.com/@ann_b",
    ],
)
def test_what_is_sent_reads_back_the_same(text):
    assert read_entities(*write_entities(text), "faq_bot").text == text


def test_a_scoped_package_stays_fit_to_copy():
    text, (code,) = write_entities("npm i @types/node")
    assert (text, code.type, text[code.offset :]) == ("npm i @types/node", "code", "@types/node")


@settings(derandomize=True, max_examples=200, deadline=None, database=None)
@given(st.lists(st.sampled_from(PIECES), max_size=20).map("".join))
@example("`@alice` " * 150)
@example("```\n" + "😀" * 3000 + "```")
def test_any_text_fits_and_pings_nobody(source):
    text, entities = write_entities(source)
    assert utf16_length(text) <= 4096
    assert all(one.length > 0 and one.offset + one.length <= utf16_length(text) for one in entities)
    assert mentions_outside_code(text, [one.to_dict() for one in entities]) == []
