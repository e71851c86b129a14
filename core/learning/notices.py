"""Comparing what two texts are about, by their words."""

import functools
import re
from dataclasses import replace

from core.chat.text import fold, word_list, words
from core.chat.turn import Turn
from core.faq.faq import Faq
from core.faq.hazards import contacts
from core.matcher import Matcher

_NOTICE = re.compile(
    r"^\W{0,4}(?:\w{0,8}(?:通知|公告|温馨提示)(?:\W|$)"
    r"|(?:notice|announcement|heads[ -]up|psa|update|attention)\s?[:,!\]—-])"
    r"|@(?:所有人|全体成员|all\b|everyone\b)|即日起"
    r"|(?:明天|下周\w?|下个?月|\d[日号])(?:起|开始).{0,30}(?:改|调整|变更|暂停|取消|不再)"
    r"|\beffective (?:immediately|today|tomorrow)|\bfrom now on\b"
)
# The share of a question's subject words that a notice must hold.
_COVERED = 0.5
_NOTICE_NEIGHBOURS = 10


@functools.cache
def _filler() -> frozenset[str]:
    return frozenset(" ".join(word_list("core.learning", "filler.txt")).split())


def _subject(text: str) -> set[str]:
    return set(words(text)) - _filler()


def say_the_same(earlier: str, later: str) -> bool:
    """Strict, since a change of one word can be the changed fact."""
    return fold(earlier) == fold(later) or (
        bool(_subject(later)) and _subject(earlier) == _subject(later) and contacts(earlier) == contacts(later)
    )


def heed_notice(faq: Faq, matcher: Matcher, turn: Turn) -> None:
    """If the turn is a notice, mark the entries whose subject it covers."""
    notice, time = fold(turn.message.text), turn.message.time
    if not faq.entries or turn.reading.is_question or not _NOTICE.search(notice):
        return
    for entry in faq.search(matcher, turn.text, _NOTICE_NEIGHBOURS):
        subjects = filter(None, (_subject(wording.text) for wording in entry.wordings))
        covered = any(sum(word in notice for word in subject) > _COVERED * len(subject) for subject in subjects)
        if covered and entry.confirmed and entry.confirmed < time:
            faq.put(replace(entry, noticed=time))
