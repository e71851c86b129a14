from dataclasses import replace
from datetime import timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.export import exported
from core.chat.events import Imported
from core.faq.entry import Hold
from core.faq.freshness import staleness
from core.group import Group
from core.learning.curation import Curator
from core.learning.imported import take_imported
from core.learning.sync import Kind, NoRows, OtherGroup, Repeated, plan, sync
from core.learning.withdrawal import NO_QUESTION, sent_to_review
from tests.chat import START
from tests.entries import pairs, put, wordings

NOW = START + timedelta(days=3)


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    monkeypatch.setattr("bot.export.entry.local_now", lambda: NOW)


def filled():
    group = Group("g")
    put(group, "Hi all, when do you open?", "At nine", "Opening hours", title="when do you open?")
    put(group, "Where do I pay?", "At the desk", held="Online")
    put(group, "Is there a gym?", "No")
    put(group, "Unanswered?")
    put(group, "In review?", held="Maybe")
    return group


def rows(group):
    return [
        Imported(
            *(e.group, e.id, e.question, e.answer, e.wordings, e.answered),
            named_group=e.group,
            confirmed=e.confirmed,
            source=e.source,
            vouched=e.approved,
            stale=bool(e.stale),
        )
        for e in exported(group)
    ]


def kinds(planned):
    return [(change.kind, change.id) for change in planned.changes]


def test_an_unedited_export_changes_nothing():
    group = filled()
    planned, undo_id = sync(group, rows(group), NOW)
    assert (planned.changes, planned.unchanged, undo_id) == ((), 3, "")
    assert not any(take_imported(group, row, NOW) for row in rows(group))


def test_sync_goes_by_id_removes_what_the_file_lacks_and_is_undone():
    group = filled()
    before, (hours, pay, _) = dict(group.faq.entries), rows(group)
    file = [replace(hours, question="Hours?"), replace(pay, answer="By card"), Imported("g", "x", "Pets?", "Yes")]
    expected = [(Kind.REMOVED, "3"), (Kind.CHANGED, "1"), (Kind.CHANGED, "2"), (Kind.ADDED, "6")]
    assert (kinds(plan(group, file, NOW)), dict(group.faq.entries)) == (expected, before)
    _, undo_id = sync(group, file, NOW)
    assert pairs(group) == {"Hours?": "At nine", "Where do I pay?": "By card", "Pets?": "Yes"}
    assert [group.faq.entries[id_].answer.vouched for id_ in "126"] == [False, True, True]
    assert (len(group.faq.in_review()), len(group.faq.unanswered())) == (2, 1)
    Curator(group, NOW).undo(undo_id)
    assert dict(group.faq.entries) == before


def test_a_copied_row_is_a_new_entry_and_a_file_without_wordings_keeps_them():
    group = filled()
    file = [replace(row, wordings=(), lists_wordings=False) for row in rows(group)]
    planned, _ = sync(group, [replace(file[0], question="Pets?", answer="Yes"), *file], NOW)
    assert kinds(planned) == [(Kind.ADDED, "6")]
    assert (group.faq.entries["6"].answer.time, len(wordings(group, "1"))) == (NOW, 2)


def test_a_file_with_ids_of_its_own_is_followed_by_them():
    group, row = Group("g"), Imported("g", "pets", "Pets?", "Yes")
    take_imported(group, row, NOW)
    assert kinds(sync(group, [replace(row, question="Dogs?")], NOW)[0]) == [(Kind.CHANGED, "1")]


def test_what_cannot_be_synced_is_refused():
    group = filled()
    file = rows(group)
    for error, bad in (
        (OtherGroup, [replace(file[0], named_group="other")]),
        (Repeated, [*file, Imported("g", "x", "is there a gym", "Yes")]),
        (NoRows, []),
    ):
        with pytest.raises(error):
            sync(group, bad, NOW)
    assert rows(group) == file


def test_an_answer_that_was_taken_down_stays_down():
    group = filled()
    file = rows(group)
    group.faq.put(sent_to_review(group.faq.entries["3"], Hold.DISPUTED))
    assert not any(take_imported(group, row, NOW) for row in file)
    assert kinds(sync(group, file, NOW)[0]) == [(Kind.HELD, "3")]
    assert "Is there a gym?" not in pairs(group)


@given(
    st.dictionaries(
        st.sampled_from(["Is there a gym?", "Where do I pay?", "Opening hours", "Unanswered?", "In review?", "New?"]),
        st.tuples(st.sampled_from("12345789x"), st.sampled_from(["No", "Online", "Maybe", "Other"])),
        min_size=1,
    )
)
def test_the_file_becomes_the_faq_and_a_second_sync_changes_nothing(table):
    group, file = filled(), [Imported("g", id_, question, answer) for question, (id_, answer) in table.items()]
    _, undo_id = sync(group, file, NOW)
    assert pairs(group) == {row.question: row.answer for row in file}
    assert plan(group, file, NOW).changes == ()
    Curator(group, NOW).undo(undo_id)
    assert dict(group.faq.entries) == dict(filled().faq.entries)


def test_a_plain_import_never_overwrites_by_id():
    group = filled()
    take_imported(group, replace(rows(group)[2], question="Pets?", answer="Yes"), NOW)
    assert (pairs(group)["Is there a gym?"], pairs(group)["Pets?"]) == ("No", "Yes")


def test_an_imported_export_is_neither_vouched_for_nor_made_fresh():
    group, copy = Group("g"), Group("copy")
    put(group, "Fresh?", "Yes")
    put(group, "Old?", "Yes", time=START - timedelta(days=400))
    put(group, "Is the pool open?", "Not today")
    put(group, "Covered by a notice?", "Yes", noticed=START + timedelta(days=1))
    Curator(group, NOW).confirm(put(group, "Still true?", "Yes", time=START - timedelta(days=400)).id)
    for row in rows(group):
        take_imported(copy, row, NOW)
    for time in (NOW, NOW + timedelta(days=179)):
        ours, theirs = ([staleness(e, time) for e in one.faq.entries.values()] for one in (group, copy))
        assert ours == theirs
    assert [bool(row.stale) for row in rows(copy)] == [False, True, True, True, False]
    assert [row.vouched for row in rows(copy)] == [False, False, False, False, True]


def test_another_groups_export_replaces_neither_a_newer_answer_nor_an_admins():
    group = filled()
    Curator(group, NOW).confirm("1")
    hours, _, gym = rows(filled())
    take_imported(group, replace(hours, answer="At ten", time=NOW), NOW)
    take_imported(group, replace(gym, answer="Yes", time=START - timedelta(days=1)), NOW)
    assert (pairs(group), group.faq.entries["1"].proposal.hold) == (pairs(filled()), Hold.REPLACES_ADMIN)


def test_entries_whose_questions_were_erased_are_neither_doubled_nor_merged():
    group, restored = Group("g"), Group("g")
    for answer in ("At nine", "At the desk"):
        put(group, NO_QUESTION, answer)
    assert not any(take_imported(group, row, NOW) for row in rows(group))
    assert sync(restored, rows(group), NOW)[0].count(Kind.ADDED) == 2
