"""A message as RBQR sees it: sentences, their tagged words, and each word's place in its clause."""

import logging
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import jieba
from jieba import posseg

from core.chat.text import HAN, fold
from core.paper.rules import RULES

jieba.setLogLevel(logging.ERROR)

CLAUSE_MARKS = frozenset("?!,:")
_LINK_OR_EMOTICON = re.compile(r"https?://[!-~]+|\[[^\[\]]{1,8}\]")
# In chat, a space between Chinese words does the work of a full stop.
_SENTENCE_END = re.compile(rf"(?<=\?)|[。!;]|(?<={HAN.pattern}) (?={HAN.pattern})")
_PRONOUN = "r"
_NOUN = "n"


@dataclass(frozen=True, slots=True)
class Word:
    text: str
    # jieba's part of speech.
    tag: str = ""


def sentences(text: str) -> list[str]:
    """Folded, with nothing but words and clause marks. Only a question mark stays at the end."""
    pieces = _SENTENCE_END.split(_LINK_OR_EMOTICON.sub("", fold(text)))
    kept = ("".join(c for c in piece if c.isalnum() or c == " " or c in CLAUSE_MARKS) for piece in pieces)
    return [sentence for piece in kept if (sentence := piece.strip(" ,:"))]


def tagged(sentence: str) -> list[Word]:
    """jieba's words, cut and joined so that each feature word stands alone, as table 1 expects."""
    words: list[Word] = []
    for text, tag in posseg.cut(sentence):
        if words and words[-1].text + text in RULES.feature_words:
            words[-1] = Word(words[-1].text + text, _PRONOUN)
        elif text.strip():
            words.extend(_with_feature_apart(Word(text, tag)))
    return words


def _with_feature_apart(word: Word) -> Iterator[Word]:
    """几点 is 几 and 点, but 多伦多大学 holds no 多大."""
    feature = next((f for f in RULES.feature_words if word.text.startswith(f) or word.text.endswith(f)), "")
    if feature in ("", word.text):
        yield word
    elif word.text.startswith(feature):
        yield from (Word(feature, _PRONOUN), Word(word.text.removeprefix(feature), _NOUN))
    else:
        yield from (Word(word.text.removesuffix(feature), word.tag), Word(feature, _PRONOUN))


def clause_around(words: Sequence[Word], index: int) -> range:
    """The places of the words in the clause, with its closing mark."""
    marks = [n for n, word in enumerate(words) if word.text in CLAUSE_MARKS]
    start = max((n + 1 for n in marks if n < index), default=0)
    return range(start, min((n + 1 for n in marks if n >= index), default=len(words)))


def distances(words: Sequence[Word], index: int) -> tuple[int, int]:
    """A word's place from its clause's start and end, from 1. Of punctuation, only the closing mark counts."""
    counted = [n for n in clause_around(words, index) if words[n].text[0].isalnum() or words[n].text in CLAUSE_MARKS]
    place = counted.index(index)
    return place + 1, len(counted) - place
