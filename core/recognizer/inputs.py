"""What the reader takes in and gives out, in training and in serving alike."""

import re
from enum import IntEnum

from core.chat.pasted import condensed
from core.chat.text import fold
from core.models.tokens import END, START, Tokens, Vocabulary

READER_FILE, READER_HEADS_FILE = "reader.onnx", "reader-heads.safetensors"
DEPTH = 4
VECTOR_SIZE = 160
# The transformer's share of every vote with the linear model.
READERS_VOTE = 0.38

_MAX_TOKENS = 48
_MAX_TAGGED_TOKENS = 160
_MAX_TAGGED_CHARACTERS = 1000
_LINK = re.compile(r"https?://(?:www\.)?([\w.-]{1,60})[!-~]*")


class Role(IntEnum):
    STATEMENT = 0
    FAQ_QUESTION = 1
    OTHER_QUESTION = 2
    # Goes on with the sender's own question.
    DETAIL = 3


class Trait(IntEnum):
    ANSWERS = 0
    # Takes back, corrects or disputes another message, or says that it did not work.
    UNDOES = 1
    UNFIT = 2
    # Only points at a picture, a file or a place.
    POINTS = 3
    # Holds for a few days at most.
    PASSING = 4
    NOTICE = 5
    CHANGE = 6


class Tag(IntEnum):
    """Of a token."""

    # Greeting, thanks or back story, which a title leaves out.
    ASIDE = 0
    # A member's name, flat or phone.
    NAME = 1


def normalized(text: str) -> str:
    return _LINK.sub(r"http \1", fold(condensed(text)))


def reader_input(vocabulary: Vocabulary, text: str) -> Tokens:
    return vocabulary.single(normalized(text), _MAX_TOKENS)


def tagger_input(vocabulary: Vocabulary, text: str) -> tuple[Tokens, list[tuple[int, int]]]:
    """The text as it was typed, and where in it each token but the first and the last lies."""
    located = vocabulary.located(text[:_MAX_TAGGED_CHARACTERS])[:_MAX_TAGGED_TOKENS]
    return [START, *(token for token, _, _ in located), END], [(start, end) for _, start, end in located]
