"""Lines from sources that are no group chat. They teach what asking looks like in many more words."""

import itertools
import random
import re
from collections.abc import Iterator

from core.chat.text import fold
from core.recognizer.inputs import Role
from core.training.corpus import Row, Sources, grouped
from core.training.matcher.families import read_families
from core.training.recognizer.cloze import question_from
from core.training.recognizer.frames import framed_lines
from core.training.recognizer.lines import QUESTIONS, STATEMENTS, Line, trait_labels

_SENTENCE = re.compile(r"[^。!?]+[。!?]*")
_ASKING = re.compile(
    r"[?吗嘛呢么啥咋哪谁吧]|怎[样能]|[如为]何|多[少久大长远高]|几[点号天个楼岁年月时次周]|(.)[不没]\1|是否|请问"
)


def background(sources: Sources, rng: random.Random) -> list[tuple[list[list[Line]], int]]:
    """Each source's examples, and how many of them a pass takes."""
    facts = sources.public("facts-kdconv")
    return [
        (list(_families(sources, rng)), 2000),
        (list(_wordings(sources)), 5000),
        ([[line] for line in framed_lines(sources, rng)], 2000),
        (list(_dialogue_pairs(facts)), 600),
        (list(_encyclopedic_clauses(facts)), 2500),
        (list(_clauses_and_their_questions(facts, rng)), 2000),
        (list(_plain_comments(sources.public("threads-diaasq"))), 300),
    ]


def _families(sources: Sources, rng: random.Random) -> Iterator[list[Line]]:
    harmless = trait_labels(
        {
            "answers": "",
        },
        has_traits=False,
    )
    for family in itertools.chain.from_iterable(read_families(sources)):
        if family.answer:
            question = Line(rng.choice(family.wordings), (Role.FAQ_QUESTION,), 0.6, thread=family.answer)
            yield [question, Line(family.answer, STATEMENTS, 0.6, harmless, family.answer)]


def _wordings(sources: Sources) -> Iterator[list[Line]]:
    families = itertools.chain.from_iterable(read_families(sources))
    return ([Line(text, (Role.FAQ_QUESTION,), 0.5)] for family in families for text in family.wordings)


def _dialogue_pairs(rows: list[Row]) -> Iterator[list[Line]]:
    for dialogue in grouped(rows, "dialogue"):
        for asked, told in itertools.pairwise(dialogue):
            question, answer = _SENTENCE.findall(fold(asked["text"])), _SENTENCE.findall(fold(told["text"]))
            informs = told.get("facts") or told.get("acts")
            if informs and question and answer and question[-1].endswith("?") and not _ASKING.search(answer[0]):
                yield [
                    Line(question[-1].rstrip("?"), QUESTIONS, 0.5, thread=question[-1]),
                    Line(answer[0].rstrip("。"), STATEMENTS, 0.5, thread=question[-1]),
                ]


def _encyclopedic_clauses(rows: list[Row]) -> Iterator[list[Line]]:
    texts = (fold(row["text"]) for row in rows if row["facts"])
    statements = (sentence for text in texts for sentence in _SENTENCE.findall(text) if sentence.endswith("。"))
    clauses = dict.fromkeys(clause for statement in statements for clause in statement.rstrip("。").split(","))
    return ([Line(clause, STATEMENTS, 0.7)] for clause in clauses if len(clause) > 5 and "你" not in clause)


def _clauses_and_their_questions(rows: list[Row], rng: random.Random) -> Iterator[list[Line]]:
    """Pairs that differ by one word, so that the asking word is learned and not the subject."""
    for (clause,) in _encyclopedic_clauses(rows):
        if not _ASKING.search(clause.text) and (question := question_from(clause.text, rng)):
            yield [clause, Line(question, QUESTIONS, 0.7)]


def _plain_comments(rows: list[Row]) -> Iterator[list[Line]]:
    texts = (fold(row["text"]) for row in rows)
    return ([Line(text, STATEMENTS, 0.5)] for text in texts if 0 < len(text) < 50 and not _ASKING.search(text))
