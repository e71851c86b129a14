"""The models behind a guard: a text that makes one raise is skipped and logged, and stops nothing else."""

import logging
import traceback
from collections.abc import Sequence

from core.matcher import Embedding, Index, Match, Matcher, Matches
from core.ranker import Ranker, Status, Verdict
from core.recognizer import Reading, Recognizer
from core.windows.window import Window

log = logging.getLogger(__name__)


def log_failure(what: str, error: BaseException) -> None:
    """Where it was raised, without the error's message, which may quote the chat."""
    log.error("%s: %s\n%s", what, type(error).__name__, "".join(traceback.format_tb(error.__traceback__)).rstrip())


class GuardedRecognizer:
    def __init__(self, recognizer: Recognizer) -> None:
        self._recognizer = recognizer

    def read(self, texts: Sequence[str]) -> list[Reading]:
        try:
            return self._recognizer.read(texts)
        except Exception as error:
            if len(texts) > 1:
                return [reading for text in texts for reading in self.read([text])]
            log_failure("The recognizer failed on a message, which counts as no question", error)
            return [Reading()] * len(texts)


class GuardedRanker:
    def __init__(self, ranker: Ranker) -> None:
        self._ranker = ranker

    def rank(self, window: Window) -> Verdict:
        try:
            return self._ranker.rank(window)
        except Exception as error:
            log_failure(f"The ranker failed on question {window.head.id}, which is dropped", error)
            return Verdict(tuple((turn.id, 0.0) for turn in window.candidates), (), 0.0, Status.DROPPED, False)


class GuardedMatcher:
    def __init__(self, matcher: Matcher) -> None:
        self._matcher = matcher
        self.key_version = matcher.key_version

    def keys(self, texts: Sequence[str]) -> list[Embedding]:
        try:
            return self._matcher.keys(texts)
        except Exception as error:
            if len(texts) > 1:
                return [key for text in texts for key in self.keys([text])]
            log_failure("The encoder failed on a question, which will match only word for word", error)
            (blank,) = self._matcher.keys([""])
            return [Embedding(text, (), blank.vector * 0) for text in texts]

    def new_index(self) -> Index:
        return self._matcher.new_index()

    def match(self, question: Embedding, index: Index) -> Matches:
        try:
            return self._matcher.match(question, index)
        except Exception as error:
            log_failure("The matcher failed on a question, which gets no reply", error)
            return Matches((), None, "the matcher failed")

    def search(self, query: Embedding, index: Index, limit: int) -> list[Match]:
        try:
            return self._matcher.search(query, index, limit)
        except Exception as error:
            log_failure("The matcher failed on a search, which finds nothing", error)
            return []
