"""The roles that table 1 asks about: from an LTP parse, or guessed from position and part of speech."""

import contextlib
import io
import threading
from collections.abc import Callable, Sequence

from core.errors import UserError
from core.paper.rules import Role
from core.paper.sentences import Word, clause_around

# For each word of a sentence, the roles that it may have.
Parser = Callable[[Sequence[Word]], list[set[Role]]]

# By the first letter of jieba's tags: verbs and prepositions; verbs, adjectives and idioms; nouns and the like.
_TAKES_OBJECT = ("v", "p")
_PREDICATE = ("v", "a", "i", "l")
_NOMINAL = ("n", "q", "m", "t", "f", "s", "j", "b", "vn", "eng", "uj")


def roles_from_arcs(heads: Sequence[int], labels: Sequence[str]) -> list[set[Role]]:
    """`heads` count from 1, and 0 is the root, as in LTP and the paper's figure 1."""
    return [{Role(label, labels[head - 1] if head else "")} for head, label in zip(heads, labels, strict=True)]


def guess_roles(words: Sequence[Word]) -> list[set[Role]]:
    """Position cannot tell a subject from an adverbial, so a word gets every role that its place allows."""
    return [_possible_roles(words, index) for index in range(len(words))]


def _possible_roles(words: Sequence[Word], index: int) -> set[Role]:
    clause = clause_around(words, index)
    before, after = words[clause.start : index], words[index + 1 : clause.stop]
    roles = set()
    if any(word.tag.startswith(_TAKES_OBJECT) for word in before):
        roles.add(Role("VOB", "HED"))
    if any(word.tag.startswith(_PREDICATE) for word in after):
        roles |= {Role("SBV", "HED"), Role("ADV", "HED")}
    roles = roles or {Role("HED")}
    if after and after[0].tag.startswith(_NOMINAL):
        # It modifies the next word, and that word has the place in the clause.
        roles |= {Role("ATT", role.label) for role in roles}
    return roles


class LtpParser:
    """`model` is a name on the hub, such as LTP/small, or a folder."""

    def __init__(self, model: str) -> None:
        try:
            from ltp import LTP
        except ImportError as error:
            raise UserError(
                'models.ltp needs the ltp extra: run pip install ".[ltp]" in the project\'s folder, or unset it.'
            ) from error
        try:
            # LTP prints as it loads, and standard output may be carrying JSON.
            with contextlib.redirect_stdout(io.StringIO()):
                self._ltp = LTP(model)
        except Exception as error:  # from the hub, json, torch or transformers
            raise UserError(
                f"Could not load the LTP model {model} ({type(error).__name__}). "
                "Set models.ltp to a folder that holds its files, or unset it."
            ) from error
        # Each call changes the tokenizer's settings, which two threads may not do at once.
        self._lock = threading.Lock()

    def __call__(self, words: Sequence[Word]) -> list[set[Role]]:
        with self._lock:
            (parse,) = self._ltp.pipeline([[word.text for word in words]], tasks=["dep"]).dep
        return roles_from_arcs(parse["head"], parse["label"])
