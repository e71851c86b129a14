"""Searching the published entries by their letters as well as by meaning."""

from core.chat.text import fold
from core.faq.entry import Entry
from core.faq.faq import Faq
from core.matcher.verified import Matcher

_BY_MEANING = 50


def search(faq: Faq, matcher: Matcher, query: str) -> list[Entry]:
    """Those that hold the query as typed, then those close in meaning, then those that hold each of its words."""
    phrase = fold(query)
    close = {entry.id: entry for entry in faq.search(matcher, query, _BY_MEANING)}
    with_phrase, with_words = [], []
    for entry in [*close.values(), *(entry for entry in faq.published() if entry.id not in close)]:
        text = faq.folded(entry)
        if phrase in text:
            with_phrase.append(entry)
        elif all(word in text for word in phrase.split()):
            with_words.append(entry)
    return list({entry.id: entry for entry in (*with_phrase, *close.values(), *with_words)}.values())
