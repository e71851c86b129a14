"""The verifier's examples: a question or a remark, an entry, and whether the one bears on the other."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from core.matcher.inputs import OUTDATES, SERVES
from core.training.corpus import Sources, chats_from, rows_matching
from core.training.matcher.families import Family

_NEAREST = 3
_TEMPLATE_SETS = 1200
# Nine in ten of the real pairs are near misses, of which this share is taken.
_REAL_MISSES = 0.45
# Entries without an answer are matched too, and some answers say nothing about their question.
_WITHOUT_ANSWER = 0.15
_VAGUE_ANSWERS = ("", "", "", "可以", "问一下客服吧", "看置顶", "yes", "see the docs")


@dataclass(frozen=True)
class Pair:
    asked: str
    question: str
    answer: str
    holds: bool
    output: int = SERVES


def family_pairs(group: Sequence[Family], rng: random.Random) -> Iterator[list[Pair]]:
    """For each family, one wording against its own entry and against a rival's."""
    entries = [family for family in group if family.answer]
    for family in group:
        asked, *others = rng.sample(family.wordings, len(family.wordings))
        vague = rng.choice(_VAGUE_ANSWERS) if rng.random() < _WITHOUT_ANSWER else None
        rivals = [other for other in entries if other is not family]
        siblings = [other for other in rivals if other.block == family.block]
        rival, question = _look_alike(asked, siblings if siblings and rng.random() < 0.7 else rivals, rng)
        pairs = [Pair(asked, question, rival.answer if vague is None else vague, False)]
        if others:
            pairs.append(Pair(asked, others[0], family.answer if vague is None else vague, True))
        yield pairs


def double_pairs(groups: Sequence[Sequence[Family]], count: int, rng: random.Random) -> Iterator[list[Pair]]:
    """An entry that asks and answers two things serves a question about either, and none about a third."""
    blocks: dict[tuple[int, str], list[Family]] = {}
    for number, group in enumerate(groups):
        for family in (family for family in group if family.answer and len(family.wordings) > 1):
            blocks.setdefault((number, family.block), []).append(family)
    large = [block for block in blocks.values() if len(block) > 2]
    for block in rng.choices(large, k=count if large else 0):
        served, other, third = rng.sample(block, 3)
        asked, stored = rng.sample(sorted(served.wordings, key=len)[:3], 2)
        halves = rng.sample(
            [(stored, served.answer), (rng.choice(sorted(other.wordings, key=len)[:2]), other.answer)], 2
        )
        question, answer = (" ".join(texts) for texts in zip(*halves, strict=True))
        yield [Pair(asked, question, answer, True), Pair(rng.choice(third.wordings), question, answer, False)]


def _look_alike(asked: str, families: Sequence[Family], rng: random.Random) -> tuple[Family, str]:
    grams = _bigrams(asked)

    def likeness(text: str) -> float:
        other = _bigrams(text)
        return len(grams & other) / (len(grams | other) or 1)

    wordings = [(family, wording) for family in families for wording in family.wordings]
    return rng.choice(sorted(wordings, key=lambda pair: -likeness(pair[1]))[:_NEAREST])


def _bigrams(text: str) -> set[str]:
    """A Chinese character says about as much as four letters."""
    sizes = (4,) if text.isascii() else (1, 2)
    return {text[n : n + size].lower() for size in sizes for n in range(len(text) - size + 1)}


def harder_pairs(sources: Sources, rng: random.Random) -> Iterator[list[Pair]]:
    """Near twins, notices, remarks that a fact has changed, and real questions."""
    for row in rows_matching(sources.written, "twins*.jsonl") + rows_matching(sources.written, "notices*.jsonl"):
        for served, unserved in zip(row["served"], row["unserved"], strict=False):
            entry = row.get("question", ""), row["answer"]
            yield [Pair(served, *entry, True), Pair(unserved, *entry, False)]
            if "question" in row:
                # The other way round, without the answer to go by.
                yield [Pair(row["question"], served, "", True), Pair(row["question"], unserved, "", False)]
    changes = rows_matching(sources.written, "changes*.jsonl")
    for row in changes:
        question, answer = row["question"], row["answer"]
        for outdating, harmless in zip(row["outdating"], row["harmless"], strict=False):
            for entry in ((question, answer), rng.choice([(question, answer), ("", f"{question} {answer}")])):
                yield [Pair(outdating, *entry, True, OUTDATES), Pair(harmless, *entry, False, OUTDATES)]
                harmless = rng.choice([harmless, harmless, rng.choice(changes)["outdating"][0]])
        yield [Pair(question, "", row["outdating"][0], True), Pair(question, "", row["harmless"][-1], False)]
    yield from _template_pairs(sources, rng)
    yield from _real_pairs(sources, rng)


def _template_pairs(sources: Sources, rng: random.Random) -> Iterator[list[Pair]]:
    """Questions on one subject, which share most of their words whether or not they are the same."""
    topics = rows_matching(sources.written, "templates-*.jsonl")
    for topic in rng.choices(topics, [len(topic["questions"]) for topic in topics], k=_TEMPLATE_SETS) if topics else ():
        subject, other_subject = rng.sample(topic["subjects"], 2)
        own, *others = (Family("", wordings) for wordings in rng.sample(topic["questions"], len(topic["questions"])))
        asked, same = rng.sample(own.wordings, 2)
        rival = same.format(other_subject) if rng.random() < 0.2 else _look_alike(asked, others, rng)[1].format(subject)
        asked, answer = asked.format(subject), rng.choice(_VAGUE_ANSWERS)
        yield [Pair(asked, same.format(subject), answer, True), Pair(asked, rival, answer, False)]


def _real_pairs(sources: Sources, rng: random.Random) -> Iterator[list[Pair]]:
    """Repeats and near misses found in the public logs. The project holds only their labels."""
    logs = ("chat-irc", "chat-gitter", "links-irc")
    turns = {
        (chat.name, t.id): t.text for name in logs for chat in chats_from(sources.public(name)) for t in chat.turns
    }
    for row in rows_matching(sources.written, "labels-repeats.jsonl"):
        asked, stored = turns.get(tuple(row["asked"])), turns.get(tuple(row["stored"]))
        if asked and stored:
            pair = Pair(asked, stored, turns.get((row["stored"][0], row["answer"]), ""), row["serves"])
            if row["serves"]:
                yield from ([pair], [pair], [Pair(stored, asked, "", True)])
            elif rng.random() < _REAL_MISSES:
                yield [pair]
