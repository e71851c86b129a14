from dataclasses import replace
from datetime import timedelta

import pytest

from core.faq.entry import MAX_WORDINGS, Wording
from core.faq.freshness import Doubt, staleness
from core.group import Group
from core.learning.curation import Curator, Outdated
from core.learning.editing import merged_wordings, other_wordings
from tests.chat import START
from tests.entries import pairs, put, said, wordings

NOW = START + timedelta(days=200)


@pytest.fixture
def group():
    return Group("g")


@pytest.fixture
def curator(group):
    return Curator(group, NOW)


def test_a_merge_keeps_every_wording(group, curator):
    one, other = (put(group, name, "answer", *(f"{name} {n}" for n in range(MAX_WORDINGS - 1))) for name in "ab")
    curator.merge(one.id, other.id)
    assert len(wordings(group, other.id)) == 2 * MAX_WORDINGS


def test_an_edit_leaves_a_held_answer_waiting_unless_that_was_edited(group, curator):
    entry = put(group, "Where do I pay?", "pay.example.org", held="pay.example.com")
    curator.edit(entry.id, curator.typed("pay.example.org/new"))
    assert group.faq.entries[entry.id].proposal == entry.proposal
    curator.edit(entry.id, curator.typed("pay.example.com/new"), held=True)
    assert (pairs(group), group.faq.in_review()) == ({"Where do I pay?": "pay.example.com/new"}, [])


def test_mending_a_question_does_not_make_its_answer_fresh(group, curator):
    entry = put(group, "Wher do I pay?", "At the desk")
    curator.edit(entry.id, curator.typed("At the desk"), [curator.typed("Where do I pay?")])
    edited = group.faq.entries[entry.id]
    assert (edited.question, edited.answer, staleness(edited, NOW)) == ("Where do I pay?", entry.answer, Doubt.OLD)


def test_a_title_and_its_full_text_survive_a_form(group, curator):
    entry = put(group, "Hi all, where do I pay?", "At the desk", "How to pay", title="where do I pay?")
    form = [curator.typed(text) for text in (entry.question, *other_wordings(entry))]
    assert curator.edit(entry.id, curator.typed("At the desk"), form) == ""
    assert group.faq.entries[entry.id] == entry


def test_a_corrected_notice_does_not_keep_the_old_words_as_its_question(group, curator):
    entry = put(group, "The pool opens at 9.", "The pool opens at 9.")
    curator.edit(entry.id, curator.typed("The pool opens at 10."))
    assert pairs(group) == {"The pool opens at 10.": "The pool opens at 10."}


def test_two_edits_of_wordings_both_count():
    assert merged_wordings(["a", "b", "c"], ["a", "c", "mine"], ["a", "b", "theirs"]) == ["a", "mine", "theirs"]


def test_an_earlier_action_is_undone_without_what_came_after(group, curator):
    entry, other = put(group, "Hours?", "Nine"), put(group, "Phone?", "123")
    edit = curator.edit(entry.id, curator.typed("Ten"))
    curator.delete(other.id)
    edited = group.faq.entries[entry.id]
    group.faq.put(replace(edited, wordings=(*edited.wordings, Wording(said("When?"))), times_asked=2))
    curator.undo(edit)
    assert (pairs(group), wordings(group, entry.id)) == ({"Hours?": "Nine"}, ["Hours?", "When?"])
    assert group.faq.entries[entry.id].times_asked == 2
    with pytest.raises(Outdated):
        curator.undo(edit)


def test_several_are_reviewed_and_undone_as_one_but_never_unseen_or_over_later_work(group, curator):
    first, second, third = (put(group, f"Question {n}?", held=f"answer {n}") for n in range(3))
    batch, left = curator.review({first.id: first.stamp, second.id: second.stamp, third.id: "earlier"}, approve=True)
    assert (len(pairs(group)), left) == (2, 1)
    edit = curator.edit(second.id, curator.typed("better"))
    assert (curator.undo(batch), pairs(group)) == (1, {"Question 1?": "better"})
    curator.undo(edit)
    assert (curator.undo(batch), len(group.faq.in_review())) == (0, 3)
    assert [week.entries for week in group.weeks.values()] == [0]
