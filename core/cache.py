"""Models that remember their latest results, so that a log's next batches can be worked out ahead."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Generic, TypeVar

from core.loading import Models
from core.matcher import Embedding, Index, Match, Matcher, Matches
from core.recognizer import Reading, Recognizer

Value = TypeVar("Value")

_REMEMBERED = 4096


class _Memory(Generic[Value]):
    def __init__(self, compute: Callable[[Sequence[str]], list[Value]]) -> None:
        self._compute = compute
        self._known: dict[str, Value] = {}
        self._lock = threading.Lock()

    def __call__(self, texts: Sequence[str]) -> list[Value]:
        with self._lock:
            found = {text: self._known[text] for text in texts if text in self._known}
        if missing := [text for text in dict.fromkeys(texts) if text not in found]:
            found.update(zip(missing, self._compute(missing), strict=True))
        with self._lock:
            for text, value in found.items():
                self._known.pop(text, None)
                self._known[text] = value
            while len(self._known) > _REMEMBERED:
                del self._known[next(iter(self._known))]
        return [found[text] for text in texts]


class _RememberingRecognizer:
    def __init__(self, recognizer: Recognizer) -> None:
        self._read = _Memory(recognizer.read)

    def read(self, texts: Sequence[str]) -> list[Reading]:
        return self._read(texts)


class _RememberingMatcher:
    def __init__(self, matcher: Matcher) -> None:
        self.key_version = matcher.key_version
        self._matcher, self._keys = matcher, _Memory(matcher.keys)

    def keys(self, texts: Sequence[str]) -> list[Embedding]:
        return self._keys(texts)

    def new_index(self) -> Index:
        return self._matcher.new_index()

    def match(self, question: Embedding, index: Index) -> Matches:
        return self._matcher.match(question, index)

    def search(self, query: Embedding, index: Index, limit: int) -> list[Match]:
        return self._matcher.search(query, index, limit)


def remembering(models: Models) -> Models:
    """The same models, which give a recent text's result again without work."""
    return replace(
        models, recognizer=_RememberingRecognizer(models.recognizer), matcher=_RememberingMatcher(models.matcher)
    )
