from dataclasses import replace

from hypothesis import given
from hypothesis import strategies as st

from core.faq.faq import Faq
from core.group import Group
from tests.entries import put

TEXTS = ["a?", "A", "b?", "c?"]


def derived(faq):
    by_text = [(faq.word_for_word(text), faq.answered_by(f"message {text}")) for text in TEXTS]
    return by_text, {entry.id: faq.folded(entry) for entry in faq.entries.values()}


@given(st.lists(st.tuples(st.sampled_from("123"), *[st.sampled_from([*TEXTS, None])] * 2, st.booleans()), max_size=12))
def test_lookups_follow_every_change_whenever_they_are_read(steps):
    faq, fresh = Faq(), Faq()
    for entry_id, question, answer, is_read in steps:
        if question:
            faq.put(replace(put(Group("g"), question, answer), id=entry_id))
        else:
            faq.remove(entry_id)
        if is_read:
            derived(faq)
    fresh.load(faq.entries.snapshot())
    assert derived(faq) == derived(fresh)
