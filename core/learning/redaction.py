"""Text as the LLM gets it: without names and contacts, and short enough for a small context."""

import re
from collections.abc import Iterable, Sequence

from core.faq.entry import Entry
from core.faq.hazards import is_sensitive
from core.group import Group
from core.learning.names import anonymous_question
from core.opinions import Candidate, Prompt, Task
from core.recognizer.reader import Reader
from core.windows.window import Window

_LONGEST = 500
_NAME = "[name]"
_HANDLE = r"(?<![A-Za-z0-9_])@\w{1,32}"
_NAME_PART = re.compile(r"[A-Za-z]{3,}|[^\W\x00-\x7f]{2,}")


def names_around(group: Group, window: Window, entries: Iterable[Entry] = ()) -> set[str]:
    """Of those who have lately spoken or been mentioned, and of the entries' authors."""
    recent = group.turns_of([turn_id for ids in group.recent.values() for turn_id in ids])
    messages = [turn.message for turn in (*recent, *window.before, *window.parts, *window.candidates)]
    names = {message.sender for message in messages}
    names |= {mention.text.strip().lstrip("@") for message in messages for mention in message.mentions}
    return names | {excerpt.sender for entry in entries for excerpt in entry.excerpts()}


def redacted(
    reader: Reader, task: Task, question: str, candidates: Sequence[Candidate], names: Iterable[str]
) -> Prompt | None:
    """None where any of it holds a card number or a key."""
    if any(map(is_sensitive, [question, *(f"{one.question}\n{one.answer}" for one in candidates)])):
        return None
    # Members shorten "Ada Lovelace" to "Ada", and "3栋 老李" to "老李".
    spellings = {part for name in names for part in (name, *_NAME_PART.findall(name)) if len(part) > 1}
    patterns = map(_whole_word, sorted(spellings, key=lambda name: (-len(name), name)))
    named = re.compile("|".join([_HANDLE, *patterns]), re.IGNORECASE)

    def clean(text: str) -> str:
        return text and named.sub(_NAME, anonymous_question(reader, text, ""))[:_LONGEST]

    return Prompt(task, clean(question), tuple(Candidate(clean(c.answer), clean(c.question)) for c in candidates))


def _whole_word(name: str) -> str:
    return rf"(?<![a-z]){re.escape(name)}(?![a-z])" if name.isascii() else re.escape(name)
