"""RBQR (3.1.1): explicit features decide at once; otherwise "yes" rules find features and "no" rules strike them."""

import re
from collections.abc import Iterator, Sequence

from core.chat.text import HAN
from core.paper.rules import RULES
from core.paper.sentences import CLAUSE_MARKS, Word, distances, sentences, tagged
from core.paper.syntax import Parser, guess_roles

# Where a feature starts and ends, in the sentence without spaces.
Span = tuple[int, int]

_CLAUSE_MARK = f"[{''.join(sorted(CLAUSE_MARKS))}]"
_PHRASE = re.compile(
    "|".join(
        [
            *RULES.fixed_phrases,
            *RULES.dialect_phrases,
            *(rf"{ending}(?={_CLAUSE_MARK}|$)" for ending in RULES.dialect_endings),
        ]
    )
)
_A_NOT_A = re.compile(rf"((?![不没]){HAN.pattern}{{1,3}})[不没]\1")
_COLLOCATION = re.compile("|".join(RULES.collocations))


class Rbqr:
    def __init__(self, parser: Parser = guess_roles) -> None:
        self._parser = parser

    def __call__(self, text: str) -> float:
        """1 for a question, otherwise 0."""
        return float(any(map(self._is_question, sentences(text))))

    def _is_question(self, sentence: str) -> bool:
        if is_explicit(sentence):
            return True
        if len(sentence) > RULES.longest_sentence:
            return False
        unspaced = sentence.replace(" ", "")
        return any(not _is_struck(unspaced, span) for span in self._features(sentence, unspaced))

    def _features(self, sentence: str, unspaced: str) -> Iterator[Span]:
        """The "yes" rules, cheapest first: most sentences need neither tags nor a parse."""
        for pattern in (_PHRASE, _A_NOT_A):
            yield from (found.span() for found in pattern.finditer(unspaced))
        if "还是" in sentence:
            yield from _alternatives(tagged(sentence))
        if any(word in sentence for word in RULES.feature_words):
            words = tagged(sentence)
            yield from (_span(words, index) for index in table_matches(words, self._parser))


def is_explicit(sentence: str) -> bool:
    """An ending needs something to end: a bare 不 or 没 is an answer."""
    has_body = bool(sentence.strip("".join(RULES.endings)))
    return has_body and sentence.endswith(RULES.endings) and not sentence.endswith(RULES.not_endings)


def table_matches(words: Sequence[Word], parser: Parser) -> list[int]:
    """The places of the feature words that fit a row of table 1."""
    return [
        index
        for index, (word, roles) in enumerate(zip(words, parser(words), strict=True))
        if any(
            row.allows(role, *distances(words, index))
            for row in RULES.feature_words.get(word.text, ())
            for role in roles
        )
    ]


def _alternatives(words: Sequence[Word]) -> Iterator[Span]:
    """The 是 of 是A还是B. Going by words keeps out 但是…还是."""
    texts = [word.text for word in words]
    for index, text in enumerate(texts):
        if text == "是" and "还是" in texts[index + 2 : -1]:
            yield _span(words, index)


def _span(words: Sequence[Word], index: int) -> Span:
    start = sum(len(word.text) for word in words[:index])
    return start, start + len(words[index].text)


def _is_struck(unspaced: str, span: Span) -> bool:
    """The "no" rules."""
    start, end = span
    clause_so_far = re.split(_CLAUSE_MARK, unspaced[:start])[-1]
    return (
        unspaced.startswith(RULES.universals, end)
        or clause_so_far.endswith(RULES.negations)
        or any(verb in clause_so_far for verb in RULES.negative_verbs)
        or any(found.start() < end and start < found.end() for found in _COLLOCATION.finditer(unspaced))
    )
