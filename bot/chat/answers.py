"""Entries as chat messages. Each starts with the bot's own words, so that a member's text is never a command."""

from collections.abc import Sequence
from datetime import datetime

from bot.wording import say, shortened
from core.chat.text import Language, language_of
from core.faq.entry import Entry, Source
from core.faq.freshness import staleness
from core.group.shared import is_shared
from core.outcomes import Answered

QUESTION_LENGTH = 200
_NAME_LENGTH = 40
# Three of them fit in one message on every platform.
_LISTED_ANSWER_LENGTH = 400


def reply_text(answered: Answered) -> str:
    """Who answered comes before the answer, which a platform may cut short."""
    language, entry = language_of(answered.reply.question), answered.entry
    assert entry.answer
    author, date = shortened(entry.answer.author.replace("`", "'"), _NAME_LENGTH), entry.answer.time.date()
    hint, question = answered.reply.hint, shortened(entry.question, QUESTION_LENGTH)
    if is_shared(entry.id):
        asked = say(language, "reply.maybe" if hint else "reply.asked_before", question=question)
        lines = [say(language, "reply.maybe_shared" if hint and entry.is_passage else "reply.shared", date=date)]
        lines = lines if entry.is_passage else [asked, *lines]
    elif entry.answer.source is Source.NOTICE:
        lines = [say(language, "reply.maybe_notice" if hint else "reply.from_notice", date=date)]
    else:
        lines = [
            say(language, "reply.maybe" if hint else "reply.asked_before", question=question),
            say(language, "reply.answered_by" if author else "reply.answered", author=author, date=date),
        ]
    lines.append(entry.answer.text)
    if entry.answer.link:
        lines.append(say(language, "reply.source", link=entry.answer.link))
    if hint:
        lines.append(say(language, "reply.hint_footer"))
    return "\n".join(lines)


def listing(entries: Sequence[Entry], language: Language, now: datetime) -> list[str]:
    blocks = []
    for number, entry in enumerate(entries, 1):
        assert entry.answer
        notes = [str(entry.answer.time.date())]
        if is_shared(entry.id):
            notes.append(say(language, "reply.is_shared"))
        if staleness(entry, now):
            notes.append(say(language, "chat.maybe_outdated"))
        answer = entry.answer.text
        if len(answer) > _LISTED_ANSWER_LENGTH:
            answer = f"{answer[:_LISTED_ANSWER_LENGTH]}… {entry.answer.link}".rstrip()
        title = say(language, "reply.notice") if entry.is_passage else shortened(entry.question, QUESTION_LENGTH // 2)
        blocks.append(f"{number}. {title} ({', '.join(notes)})\n{answer}")
    return blocks
