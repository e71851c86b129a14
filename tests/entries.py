"""Entries put straight into a group, for tests that need no model."""

from dataclasses import replace

from core.chat.message import Kind, Media
from core.faq.entry import Answer, Entry, Excerpt, Hold, Proposal, Wording
from core.faq.literal import digest
from tests.chat import START


def said(text, time=START):
    return (Excerpt(text, time, id=f"message {text}", member="id-老李", sender="老李"),)


def put(group, question, answer=None, *wordings, held=None, title="", time=START, **fields):
    entry = Entry(
        "",
        (Wording(said(question, time), title), *(Wording(said(text, time)) for text in wordings)),
        time,
        answer=answer and Answer(said(answer, time), f"message {question}"),
        proposal=held and Proposal(Answer(said(held, time)), Hold.CHANGES_CONTACT),
        confirmed=time if answer else None,
    )
    return group.faq.put(replace(entry, **fields))


def shown(source, member="id-老李", words=""):
    """An answer that is a picture."""
    media = (Media(Kind.PHOTO, source),)
    return Answer((Excerpt(f"[图片]\n{words}".strip(), START, digest(source), member, "老李", media=media),))


def pairs(group):
    return {entry.question: entry.answer.text for entry in group.faq.published()}


def wordings(group, entry_id):
    return [wording.text for wording in group.faq.entries[entry_id].wordings]
