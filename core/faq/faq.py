"""One group's entries, with the indexes that find them."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from core.faq.entry import Entry
from core.faq.literal import literal
from core.matcher import Embedding, Index, Matcher, Matches
from core.tracked import Tracked

# Enough for the questions of a full window, which are matched again when they close.
_SPARE_KEYS = 10
_ANSWER_CHARACTERS = 1000
_NOTHING_STORED = Matches((), None, "there are no entries yet")


class Faq:
    """Entries can be read and changed without a model; the indexes catch up when they are next used."""

    def __init__(self) -> None:
        self.entries: Tracked[Entry] = Tracked()
        # By entry, then by the text of a wording or of the answer.
        self.keys: Tracked[dict[str, Embedding]] = Tracked()
        self.key_version = ""
        self.last_id = 0
        self._by_wording: dict[str, set[str]] = {}
        self._spare_keys: dict[str, Embedding] = {}
        self._unindexed: set[str] = set()
        # By whether the entries are published. The others are indexed only so that their repeats merge.
        self._indexes: dict[bool, Index] = {}

    def load(self, entries: dict[str, Entry]) -> None:
        self.entries.load(entries)
        for entry in entries.values():
            self._list(entry)

    def put(self, entry: Entry) -> Entry:
        """Replace the entry, or add it if it has no id yet."""
        if not entry.id:
            self.last_id += 1
            entry = replace(entry, id=str(self.last_id))
        self._unlist(entry.id)
        self.entries[entry.id] = entry
        self._list(entry)
        texts, keys = set(_indexed_texts(entry)), self.keys.get(entry.id, {})
        if keys.keys() - texts:
            self.keys[entry.id] = {text: key for text, key in keys.items() if text in texts}
        return entry

    def remove(self, entry_id: str) -> None:
        self._unlist(entry_id)
        self.entries.pop(entry_id, None)
        self.keys.pop(entry_id, None)

    def published(self) -> list[Entry]:
        return _most_asked_first(entry for entry in self.entries.values() if entry.answer)

    def in_review(self) -> list[Entry]:
        return _most_asked_first(entry for entry in self.entries.values() if entry.proposal)

    def unanswered(self) -> list[Entry]:
        return _most_asked_first(entry for entry in self.entries.values() if not (entry.answer or entry.proposal))

    def word_for_word(self, question: str) -> Entry | None:
        """The entry with this very wording; a published one before any other."""
        found = (self.entries[entry_id] for entry_id in self._by_wording.get(literal(question), ()))
        return max(found, key=lambda entry: (bool(entry.answer), int(entry.id)), default=None)

    def match(self, matcher: Matcher, question: str, published: bool = True) -> Matches:
        if not self.entries:
            return _NOTHING_STORED
        self.refresh(matcher)
        self.prepare(matcher, [question])
        return matcher.match(self._spare_keys[question], self._indexes[published])

    def search(self, matcher: Matcher, query: str, limit: int) -> list[Entry]:
        """The closest published entries."""
        self.refresh(matcher)
        (key,) = matcher.keys([query])
        return [self.entries[match.entry] for match in matcher.search(key, self._indexes[True], limit)]

    def prepare(self, matcher: Matcher, texts: Sequence[str]) -> None:
        """Encode texts that will soon be needed, which is faster together."""
        if missing := [text for text in dict.fromkeys(texts) if text not in self._spare_keys]:
            self._spare_keys.update(zip(missing, matcher.keys(missing), strict=True))

    def refresh(self, matcher: Matcher) -> None:
        if self.key_version != matcher.key_version:
            self.key_version = matcher.key_version
            self.keys.clear()
        if not self._indexes:
            self._indexes = {True: matcher.new_index(), False: matcher.new_index()}
        indexed = {
            entry_id: _indexed_texts(self.entries[entry_id])
            for entry_id in sorted(self._unindexed)
            if entry_id in self.entries
        }
        self.prepare(matcher, [t for id_, texts in indexed.items() for t in texts if t not in self.keys.get(id_, {})])
        for entry_id in self._unindexed - indexed.keys():
            for index in self._indexes.values():
                index.remove(entry_id)
        for entry_id, texts in indexed.items():
            self._index(self.entries[entry_id], texts)
        self._unindexed.clear()

    def shrink(self) -> None:
        self._spare_keys = dict(list(self._spare_keys.items())[-_SPARE_KEYS:])

    def _index(self, entry: Entry, texts: list[str]) -> None:
        known = self.keys.get(entry.id, {})
        keys = {text: known.get(text) or self._spare_keys[text] for text in texts}
        if keys.keys() != known.keys():
            self.keys[entry.id] = keys
        self._indexes[not entry.answer].remove(entry.id)
        wordings = [keys[text] for text in dict.fromkeys(wording.text for wording in entry.wordings)]
        answer = keys[entry.answer.text[:_ANSWER_CHARACTERS]] if entry.answer else None
        self._indexes[bool(entry.answer)].put(entry.id, wordings, answer)

    def _list(self, entry: Entry) -> None:
        self._unindexed.add(entry.id)
        for text in filter(None, (literal(wording.text) for wording in entry.wordings)):
            self._by_wording.setdefault(text, set()).add(entry.id)

    def _unlist(self, entry_id: str) -> None:
        self._unindexed.add(entry_id)
        for wording in self.entries[entry_id].wordings if entry_id in self.entries else ():
            text = literal(wording.text)
            self._by_wording.get(text, set()).discard(entry_id)
            if not self._by_wording.get(text):
                self._by_wording.pop(text, None)


def _indexed_texts(entry: Entry) -> list[str]:
    answer = [entry.answer.text[:_ANSWER_CHARACTERS]] if entry.answer else []
    return list(dict.fromkeys([*(wording.text for wording in entry.wordings), *answer]))


def _most_asked_first(entries: Iterable[Entry]) -> list[Entry]:
    return sorted(entries, key=lambda entry: (-entry.times_asked, -entry.last_asked.timestamp(), int(entry.id)))
