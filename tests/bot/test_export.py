from dataclasses import replace
from datetime import timedelta
from html.parser import HTMLParser

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from adapters.history import open_history
from bot.clock import local_now
from bot.export import ExportedEntry, Format, exported, render
from bot.importing import apply_sync
from core.faq.freshness import staleness
from core.group import Group
from core.learning.curation import Curator
from core.learning.imported import take_imported
from core.learning.sync import plan
from core.learning.undoing import UNDO_DEPTH
from tests.chat import START
from tests.entries import put

ENTRY = ExportedEntry("g", "群", "1", "question", ("another wording",), "answer", START, 1)
PIECES = [
    "<img src=x>",
    "![a](b)",
    "[a](javascript:b)",
    "# ",
    "\n",
    "\n\n",
    "```",
    "``````",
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


@example("", "``````<img src=x onerror=alert(1)>```", Format.MD)
@example("", "```\n```\n<img src=x>\n```", Format.MD)
@given(TEXTS, TEXTS, st.sampled_from([Format.MD, Format.HTML]))
def test_members_text_adds_nothing_but_code_and_web_links(question, answer, format):
    def structure(entry):
        return [tag for tag, _ in tags(as_html(entry, format)) if tag not in ("a", "br", "code", "p", "pre")]

    entry = replace(ENTRY, question=f"q{question}", answer=f"{answer}a", group_name=f"g{question}")
    assert structure(entry) == structure(ENTRY)
    assert all(
        a.get("href", "#").startswith(("https://", "#")) for tag, a in tags(as_html(entry, format)) if tag == "a"
    )


def text_of(group, format):
    return render(exported(group), format).decode("utf-8")


@pytest.mark.parametrize("format", Format)
def test_an_export_shows_staleness_and_passes_on_no_terminal_escape(format):
    group, mark = Group("g"), {Format.JSONL: '"stale": "old"', Format.CSV: '"old"'}.get(format, "may be outdated")
    put(group, "Fresh?\x1b[2J", "Yes\x9b2J", time=local_now())
    assert not [text for text in (mark, "\x1b", "\x9b", "\\u001b") if text in text_of(group, format)]
    put(group, "Old?", "Yes", time=local_now() - timedelta(days=400))
    assert text_of(group, format).count(mark) == 1


@pytest.mark.parametrize("format", [Format.MD, Format.HTML])
def test_order_and_anchors_outlast_askings_edits_and_other_groups(format):
    def anchors(*groups):
        text = render([entry for group in groups for entry in exported(group)], format).decode("utf-8")
        return [fields["id"] for tag, fields in tags(text) if tag in ("a", "article") and "id" in fields]

    group, other = Group("g"), Group("h")
    entries = [put(one, f"Question {n}?", "Yes") for one in (group, other) for n in range(11)]
    before = anchors(group)
    group.faq.put(replace(entries[5], times_asked=9, wordings=entries[6].wordings))
    group.faq.remove(entries[0].id)
    assert anchors(other, group)[:10] == before[1:]
    assert len(set(anchors(other, group))) == 21


@pytest.mark.parametrize("format", [Format.MD, Format.HTML])
def test_a_notice_is_shown_once_with_its_date(format):
    put(group := Group("g"), "泳池九点开放。", "泳池九点开放。")
    assert (text_of(group, format).count("泳池九点开放"), "2026-03-02 的通知" in text_of(group, format)) == (1, True)


def test_a_title_is_the_question_and_its_full_text_a_wording():
    put(group := Group("g"), "Hi all, where do I pay?", "Here", "How to pay", title="where do I pay?")
    (entry,) = exported(group)
    assert (entry.question, entry.wordings) == ("where do I pay?", ("Hi all, where do I pay?", "How to pay"))
    assert "How to pay" not in text_of(group, Format.MD)


@pytest.mark.parametrize("format", [Format.CSV, Format.JSONL])
def test_a_data_file_reads_back_as_it_stood(tmp_path, format):
    group, copy, now = Group("g"), Group("copy"), local_now()
    put(group, "Hi all, the fee?", "=1+1\r\n  0571\x1b", "-how much", title="the fee?", time=now - timedelta(days=400))
    Curator(group, now).confirm(put(group, "Pets?", "Yes", time=now - timedelta(days=400)).id)
    rows = read_back(group, tmp_path, format)
    assert plan(group, rows, now).changes == ()
    for row in rows:
        take_imported(copy, row, now)
    assert [(bool(entry.stale), entry.approved) for entry in exported(copy)] == [(True, False), (False, True)]


def read_back(group, folder, format):
    (file := folder / f"faq.{format}").write_bytes(render(exported(group), format))
    return list(open_history(file).events())


@pytest.mark.parametrize("format", [Format.CSV, Format.JSONL])
def test_an_imported_export_expires_when_the_original_would(tmp_path, format):
    group, copy, now = Group("g"), Group("copy"), local_now()
    Curator(group, now).confirm(put(group, "Is the gym open?", "From today on", time=now - timedelta(days=5)).id)
    entry = put(group, "Is the pool open?", "Closed for the moment", time=now)
    group.faq.put(replace(entry, answer=replace(entry.answer, passing=True)))
    put(group, "Pets?", "Yes", time=now)
    for row in read_back(group, tmp_path, format):
        take_imported(copy, row, now)
    later = now + timedelta(days=5)
    for one in (group, copy):
        assert [bool(staleness(entry, later)) for entry in one.faq.entries.values()] == [False, True, False]


def test_a_sync_is_undone_only_as_an_import_and_pushes_no_action_out(tmp_path):
    group, now = Group("g"), local_now()
    for number in range(UNDO_DEPTH):
        Curator(group, now).confirm(put(group, f"Question {number}?", "Yes").id)
    actions = group.undo.snapshot()
    _, number = apply_sync(read_back(group, tmp_path, Format.JSONL)[1:], "faq.jsonl", group)
    assert (len(group.faq.published()), group.undo.snapshot()) == (UNDO_DEPTH - 1, actions)
    assert group.imports[number].can_undo(now)
