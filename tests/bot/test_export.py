from dataclasses import replace
from html.parser import HTMLParser

from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from bot.export import ExportedEntry, Format, render
from tests.chat import START

ENTRY = ExportedEntry("g", "群", "1", "question", ("another wording",), "answer", START, 1)
PIECES = [
    "<img src=x>",
    "![a](b)",
    "[a](javascript:b)",
    "# ",
    "\n",
    "\n\n",
    "```",
    "`",
    "*a*",
    "---",
    "    ",
    "| a |",
    "a",
    "\\",
]
TEXTS = st.lists(st.sampled_from([*PIECES, "https://example.org/a", '"', ">", "&amp;"]), max_size=8).map("".join)


def tags(html):
    found, parser = [], HTMLParser()
    parser.handle_starttag = lambda tag, attributes: found.append((tag, dict(attributes)))
    parser.feed(html)
    return found


def as_html(entry, format):
    text = render([entry], format).decode("utf-8")
    return MarkdownIt().render(text) if format is Format.MD else text


@given(TEXTS, TEXTS, st.sampled_from([Format.MD, Format.HTML]))
def test_members_text_adds_nothing_but_code_and_web_links(question, answer, format):
    def structure(entry):
        return [tag for tag, _ in tags(as_html(entry, format)) if tag not in ("a", "br", "code", "p", "pre")]

    entry = replace(ENTRY, question=f"q{question}", answer=f"{answer}a", group_name=f"g{question}")
    assert structure(entry) == structure(ENTRY)
    assert all(a["href"].startswith(("https://", "#")) for tag, a in tags(as_html(entry, format)) if tag == "a")


def test_pages_show_one_wording_and_data_files_all():
    assert [format for format in Format if b"another wording" in render([ENTRY], format)] == [Format.JSONL, Format.CSV]
