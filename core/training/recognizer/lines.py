"""What the reader learns about single messages: their role and traits, and the tags of their tokens."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from core.recognizer.inputs import Role, Tag, Trait
from core.training.corpus import Chat, Row, Sources, rows_matching

QUESTIONS = (Role.FAQ_QUESTION, Role.OTHER_QUESTION)
STATEMENTS = (Role.STATEMENT,)
# Four in five of the lines from real groups are questions, so each of the others counts for more.
_REAL_STATEMENT_WEIGHT = 2.5
# For a trait that a chat's labels do not cover, and that is merely rare.
_PRESUMED = 0.1
_MARKS = {Tag.ASIDE: "asides", Tag.NAME: "names"}
_REAL = ("chat-irc", "chat-gitter", "lines-zh-groups")

# For each trait, whether the line has it, and how much that label counts.
TraitLabels = tuple[tuple[bool, float], ...]
Spans = Sequence[Sequence[int]]


@dataclass(frozen=True, slots=True)
class Line:
    text: str
    # Those that it may have. A source that only tells questions from the rest gives two.
    roles: tuple[Role, ...]
    weight: float = 1.0
    traits: TraitLabels = ((False, 0.0),) * len(Trait)
    # The question that it asks or answers, to pair the two up.
    thread: str = ""


@dataclass(frozen=True, slots=True)
class Marked:
    """A text, and where it has each tag that was looked for in it."""

    text: str
    spans: dict[Tag, Spans]


def roles_of(gold: Row, text: str) -> tuple[Role, ...]:
    if "question" in gold:
        return (Role.FAQ_QUESTION if gold["question"] == "faq" else Role.OTHER_QUESTION,)
    if "continues" in gold:
        return (Role.DETAIL,)
    # "Have you tried X?"
    return (Role.STATEMENT, Role.OTHER_QUESTION) if "answers" in gold and {"?", "？"} & set(text) else STATEMENTS


def has_traits(chat: Chat) -> bool:
    """Whether its labels cover traits, corrections and marks, so that a line without one surely has none."""
    return "traits" in chat.gold[chat.turns[0].id]


def trait_labels(gold: Row, has_traits: bool) -> TraitLabels:
    answers = "answers" in gold or "tries" in gold
    found = {*gold.get("traits", ()), *(["undoes"] if "undoes" in gold else ()), *(["answers"] if answers else ())}
    weights = dict.fromkeys(Trait, 1.0 if has_traits else _PRESUMED if answers or "question" in gold else 0.0)
    weights[Trait.ANSWERS] = 0.5
    return tuple((trait.name.lower() in found, weights[trait]) for trait in Trait)


def chat_lines(chat: Chat) -> list[Line]:
    lines = []
    for turn in chat.turns:
        gold = chat.gold[turn.id]
        thread = turn.id if "question" in gold else chat.head(gold.get("answers", ""))
        traits = trait_labels(gold, has_traits(chat))
        lines.append(Line(turn.text, roles_of(gold, turn.text), 1.0, traits, thread and f"{chat.name}#{thread}"))
    return lines


def labelled_lines(sources: Sources) -> list[Line]:
    real = [_line(row, _REAL_STATEMENT_WEIGHT) for row in sources.public("lines-zh-groups")]
    return [*real, *(_line(row, 1.0) for row in rows_matching(sources.written, "lines-*.jsonl"))]


def _line(row: Row, statement_weight: float) -> Line:
    gold, text = row["gold"], row["text"]
    weight = 1.0 if "question" in gold else statement_weight
    return Line(text, roles_of(gold, text), weight, trait_labels(gold, "traits" in gold))


def marked_texts(sources: Sources, chats: Sequence[Chat], rng: random.Random) -> Iterator[Marked]:
    """Every marked text, every FAQ question in which marks were looked for, and a sample of the answers."""
    texts = [(t.message.text, chat.gold[t.id]) for chat in chats if has_traits(chat) for t in chat.turns if t.text]
    texts += [(row["text"], row["gold"]) for row in rows_matching(sources.written, "lines-*.jsonl")]
    for text, gold in texts:
        spans = {tag: gold.get(key, ()) for tag, key in _MARKS.items()}
        if gold.get("question") == "faq" and "traits" in gold and (any(spans.values()) or rng.random() < 0.5):
            yield Marked(text, spans)
        elif spans[Tag.NAME] or ("traits" in gold and "answers" in gold and ("@" in text or rng.random() < 0.15)):
            yield Marked(text, {Tag.NAME: spans[Tag.NAME]})
    public = {(row["group"], row["id"]): row["text"] for name in _REAL for row in sources.public(name)}
    for row in rows_matching(sources.written, "labels-asides.jsonl"):
        if text := public.get((row["group"], row["id"]), ""):
            yield Marked(text, {Tag.ASIDE: row["asides"]})
