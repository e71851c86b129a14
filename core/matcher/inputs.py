"""What the retriever and the verifier read, in training and in serving alike."""

from core.chat.pasted import condensed
from core.chat.text import fold
from core.models.tokens import END, START, Tokens, Vocabulary

DEPTH = 12
RETRIEVER_FILE = "retriever.safetensors"
VERIFIER_FILE = "verifier.safetensors"
# The verifier's outputs: the entry serves this asker; this remark makes the entry out of date.
SERVES, OUTDATES = 0, 1

_ASKED_TOKENS, _STORED_TOKENS, _ANSWER_TOKENS = 56, 44, 32


def gist(text: str) -> str:
    """Folded, and of a pasted log only its error."""
    return fold(condensed(text))


def retriever_input(vocabulary: Vocabulary, question: str, answer: str = "") -> Tokens:
    """A question alone, or an entry: a question with its answer."""
    if not answer:
        return vocabulary.single(gist(question), _ASKED_TOKENS)
    return [START, *_entry(vocabulary, question, answer)]


def verifier_input(vocabulary: Vocabulary, asked: str, question: str, answer: str) -> Tokens:
    """An unanswered entry has no `answer`, and what a notice states has no `question`."""
    return [START, *vocabulary.ids(gist(asked), _ASKED_TOKENS), END, END, *_entry(vocabulary, question, answer)]


def _entry(vocabulary: Vocabulary, question: str, answer: str) -> list[int]:
    answer_tokens = _ANSWER_TOKENS if question else _ANSWER_TOKENS + _STORED_TOKENS
    return [*vocabulary.ids(gist(question), _STORED_TOKENS), END, *vocabulary.ids(gist(answer), answer_tokens), END]
