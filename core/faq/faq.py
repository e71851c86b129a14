"""One group's entries, with the indexes that find them."""

import math
from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime

from core.chat.text import fold
from core.faq.derived import Lookup, PerEntry
from core.faq.entry import Entry
from core.faq.freshness import doubt, expiry
from core.faq.literal import literal
from core.matcher import Embedding, Matches
from core.matcher.index import Index, Indexed
from core.matcher.networks import ANSWER_CHARACTERS, entry_text
from core.matcher.verified import Matcher
from core.tracked import Tracked

_NOTHING_STORED = Matches((), None, "there are no entries yet")


class Faq:
    """Entries can be read and changed without a model; the indexes catch up when they are next used."""

    def __init__(self) -> None:
        self.entries: Tracked[Entry] = Tracked()
        # By entry, then by the text that is embedded.
        self.embeddings: Tracked[dict[str, Embedding]] = Tracked()
        self.embedded_by = ""
        self.last_id = 0
        self.folded, self._expiry = PerEntry(_folded), PerEntry(expiry)
        self._by_wording = Lookup(self.entries, _literals)
        self._by_answer_message = Lookup(self.entries, _answer_messages)
        self._unembedded: set[str] = set()
        # By whether they are published. Entries without an answer are indexed only so that their repeats merge.
        self._indexes = {True: Index(), False: Index()}
        self._unindexed: dict[bool, set[str]] = {True: set(), False: set()}

    def load(self, entries: dict[str, Entry]) -> None:
        for entry_id in entries:
            self._unlist(entry_id)
        self.entries.load(entries)

    def put(self, entry: Entry) -> Entry:
        """Replace the entry, or add it if it has no id yet."""
        if not entry.id:
            self.last_id += 1
            entry = replace(entry, id=str(self.last_id))
        self._unlist(entry.id)
        self.entries[entry.id] = entry
        texts, known = set(embedded_texts(entry)), self.embeddings.get(entry.id, {})
        if known.keys() - texts:
            self.embeddings[entry.id] = {text: known[text] for text in known if text in texts}
        return entry

    def remove(self, entry_id: str) -> None:
        self._unlist(entry_id)
        self.entries.pop(entry_id, None)
        self.embeddings.pop(entry_id, None)

    def published(self) -> list[Entry]:
        return _most_asked_first(entry for entry in self.entries.values() if entry.answer)

    def in_review(self) -> list[Entry]:
        return _most_asked_first(entry for entry in self.entries.values() if entry.proposal)

    def doubted(self, now: datetime) -> list[Entry]:
        return _most_asked_first(entry for entry in self.entries.values() if doubt(entry, now, self._expiry))

    def unanswered(self) -> list[Entry]:
        return [entry for entry in self._without_answer() if not self.probably_repeated_by(entry)]

    def offered_wordings(self) -> list[tuple[Entry, Entry]]:
        """Unanswered questions, each with the published entry that it probably repeats."""
        return [(entry, like) for entry in self._without_answer() if (like := self.probably_repeated_by(entry))]

    def probably_repeated_by(self, unanswered: Entry) -> Entry | None:
        like = self.entries.get(unanswered.like)
        return like if like and like.answer else None

    def word_for_word(self, question: str) -> Entry | None:
        """The entry with this very wording; a published one before any other."""
        found = (self.entries[entry_id] for entry_id in self._by_wording[literal(question)])
        return max(found, key=lambda entry: (bool(entry.answer), int(entry.id)), default=None)

    def answered_by(self, message_id: str) -> list[Entry]:
        """The entries whose published answer this message is a part of."""
        return [self.entries[entry_id] for entry_id in sorted(self._by_answer_message[message_id], key=int)]

    def match(self, matcher: Matcher, question: str) -> Matches:
        return matcher.match(question, self.index(matcher)) if self.entries else _NOTHING_STORED

    def search(self, matcher: Matcher, query: str, limit: int) -> list[Entry]:
        """The closest published entries."""
        return [self.entries[match.entry] for match in matcher.search(query, self.index(matcher), limit)]

    def index(self, matcher: Matcher, published: bool = True) -> Index:
        self.refresh(matcher)
        index, unindexed = self._indexes[published], self._unindexed[published]
        for entry_id in sorted(unindexed):
            index.remove(entry_id)
            if (entry := self.entries.get(entry_id)) and bool(entry.answer) == published:
                *wordings, whole = (self.embeddings[entry_id][text] for text in embedded_texts(entry))
                index.put(Indexed(entry_id, tuple(wordings), _answer_text(entry), whole))
        unindexed.clear()
        return index

    def refresh(self, matcher: Matcher, at_most: float = math.inf) -> int:
        """Make the missing vectors, of `at_most` so many entries. Returns how many entries are yet to be looked at."""
        if self.embedded_by != matcher.version:
            self.embedded_by = matcher.version
            self.embeddings.clear()
            for waiting in (self._unembedded, *self._unindexed.values()):
                waiting.update(self.entries)
        for entry_id in list(self._unembedded):
            if not at_most:
                break
            if entry := self.entries.get(entry_id):
                known, texts = self.embeddings.get(entry_id, {}), dict.fromkeys(embedded_texts(entry))
                if known.keys() != texts.keys():
                    self.embeddings[entry_id] = {text: known.get(text) or matcher.embed(text) for text in texts}
                    at_most -= 1
            self._unembedded.remove(entry_id)
        # A set that was once large is slow to go through, however little it holds.
        self._unembedded = set(self._unembedded)
        return len(self._unembedded)

    def _without_answer(self) -> list[Entry]:
        return _most_asked_first(entry for entry in self.entries.values() if not (entry.answer or entry.proposal))

    def _unlist(self, entry_id: str) -> None:
        """Before the entry is added, changed or removed."""
        for waiting in (self._unembedded, *self._unindexed.values()):
            waiting.add(entry_id)
        for derived in (self._by_wording, self._by_answer_message, self.folded, self._expiry):
            derived.discard(entry_id)


def _folded(entry: Entry) -> str:
    return fold("\n".join([*(wording.text for wording in entry.wordings), entry.answer.text if entry.answer else ""]))


def _literals(entry: Entry) -> set[str]:
    return set(map(literal, {entry.question, *(wording.text for wording in entry.wordings)}))


def _answer_messages(entry: Entry) -> list[str]:
    return [part.id for part in entry.answer.parts] if entry.answer else []


def _answer_text(entry: Entry) -> str:
    return entry.answer.text[:ANSWER_CHARACTERS] if entry.answer else ""


def embedded_texts(entry: Entry) -> list[str]:
    """Its wordings, and last its whole: the first wording with the answer, unless that is the same text or none."""
    wordings, answer = list(dict.fromkeys(wording.text for wording in entry.wordings)), _answer_text(entry)
    return [*wordings, wordings[0] if answer in ("", wordings[0]) else entry_text(wordings[0], answer)]


def _most_asked_first(entries: Iterable[Entry]) -> list[Entry]:
    return sorted(entries, key=lambda entry: (-entry.times_asked, -entry.last_asked.timestamp(), int(entry.id)))
