"""The recognizer's examples. A source that only tells questions from the rest gives a set of possible roles."""

import itertools
import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from core.recognizer.network import Role
from core.recognizer.wording import PHRASES, plain
from core.training.corpus import Chat, Row, fold_of, grouped, read_rows, rows_matching
from core.training.recognizer.cloze import question_from

QUESTIONS = (Role.FAQ_QUESTION, Role.OTHER_QUESTION)
STATEMENTS = (Role.FAQ_ANSWER, Role.OTHER_ANSWER, Role.RECEIPT, Role.CHATTER)
_ROLES_OF_KIND = {"faq": (Role.FAQ_QUESTION,), "other": (Role.OTHER_QUESTION,), None: STATEMENTS}
_SENTENCE = re.compile(r"[^。!?]+[。!?]*")
_ASKING = ("mark", "particle", "a_not_a", "wh", "request", "guess", "final_negation", "inverted")
# Four in five of the lines from real groups are questions, so each of the others counts for more.
_REAL_STATEMENT_WEIGHT = 4.0


@dataclass(frozen=True, slots=True)
class Line:
    text: str
    roles: tuple[Role, ...]
    weight: float = 1.0
    # The question that it asks or answers, to pair the two up.
    thread: str = ""


@dataclass(frozen=True)
class Passage:
    """Lines that belong together, in order, and the fold that holds them out, if any does."""

    lines: Sequence[Line]
    fold: int | None = None


def chat_passage(chat: Chat) -> Passage:
    group, lines = chat.messages[0].group, []
    senders = {message.id: message.sender for message in chat.messages}
    just_answered: set[str] = set()
    for message in chat.messages:
        gold, thread = chat.gold[message.id], ""
        roles: tuple[Role, ...]
        if "question" in gold:
            roles, thread = _ROLES_OF_KIND[gold["question"]], message.id
        elif gold.get("answers") in senders:
            thread = chat.head(gold["answers"])
            roles = (Role.FAQ_ANSWER if chat.is_faq(gold["answers"]) else Role.OTHER_ANSWER,)
        elif "continues" in gold:
            roles = (Role.DETAIL, *QUESTIONS) if "?" in plain(message.text) else (Role.DETAIL,)
        else:
            roles = (Role.RECEIPT if message.sender in just_answered else Role.CHATTER,)
        just_answered.discard(message.sender)
        if Role.FAQ_ANSWER in roles and thread in senders:
            just_answered.add(senders[thread])
        if text := plain(message.text):
            lines.append(Line(text, roles, 0.6 if chat.is_irc else 1.0, thread and f"{group}#{thread}"))
    return Passage(lines, fold_of(group))


def labelled_lines(corpus: Path, written: Path) -> list[Passage]:
    """Single lines with the same labels as the chats."""
    real = [_line(row, _REAL_STATEMENT_WEIGHT) for row in read_rows(corpus / "train" / "lines-zh-groups.jsonl")]
    ours = [_line(row, 1.0) for row in rows_matching(written, "lines-*.jsonl")]
    return [Passage([line], fold_of(line.text)) for line in real] + [Passage([line]) for line in ours]


def _line(row: Row, statement_weight: float) -> Line:
    kind = row["gold"].get("question")
    return Line(plain(row["text"]), _ROLES_OF_KIND[kind], 1.0 if kind else statement_weight)


def background(corpus: Path, written: Path, chance: random.Random) -> list[Passage]:
    """A sample of each source that is no group chat."""
    train = corpus / "train"
    facts = read_rows(train / "facts-kdconv.jsonl")
    sources = [
        (_faq_pairs(train, written, chance), 2200),
        (_faq_wordings(train, written), 1200),
        (_dialogue_pairs(facts), 1500),
        (_dialogue_pairs(read_rows(train / "acts-crosswoz.jsonl")), 200),
        (_encyclopedic_clauses(facts), 3000),
        (_clauses_and_their_questions(facts, chance), 2500),
        (_spoken_lines(read_rows(train / "acts-cped.jsonl")), 2000),
        (_plain_comments(read_rows(train / "threads-diaasq.jsonl")), 600),
    ]
    passages = []
    for source, count in sources:
        found = list(source)
        passages += [Passage(lines) for lines in chance.sample(found, min(count, len(found)))]
    return passages


def _has_asking_words(text: str) -> bool:
    return any(PHRASES[name].search(text) for name in _ASKING)


def _faq_pairs(train: Path, written: Path, chance: random.Random) -> Iterator[list[Line]]:
    pairs = [(row["question"], row["answer"]) for row in rows_matching(train, "repeats-*.faq.jsonl")]
    pairs += [(chance.choice(row["wordings"]), row["answer"]) for row in rows_matching(written, "families-*.jsonl")]
    for question, answer in pairs:
        yield [
            Line(plain(question), (Role.FAQ_QUESTION,), 0.7, question),
            Line(plain(answer), (Role.FAQ_ANSWER,), 0.7, question),
        ]


def _faq_wordings(train: Path, written: Path) -> Iterator[list[Line]]:
    texts = [row["text"] for row in rows_matching(train, "repeats-??.jsonl")]
    texts += [text for row in rows_matching(written, "families-*.jsonl") for text in row["wordings"]]
    return ([Line(plain(text), (Role.FAQ_QUESTION,), 0.5)] for text in texts)


def _dialogue_pairs(rows: list[Row]) -> Iterator[list[Line]]:
    for dialogue in grouped(rows, "dialogue"):
        for asked, told in itertools.pairwise(dialogue):
            question, answer = _SENTENCE.findall(plain(asked["text"])), _SENTENCE.findall(plain(told["text"]))
            informs = told.get("facts") or told.get("acts")
            if informs and question and answer and question[-1].endswith("?") and not _has_asking_words(answer[0]):
                yield [
                    Line(question[-1].rstrip("?"), QUESTIONS, 0.5, question[-1]),
                    Line(answer[0].rstrip("。"), STATEMENTS, 0.5, question[-1]),
                ]


def _encyclopedic_clauses(rows: list[Row]) -> Iterator[list[Line]]:
    texts = (plain(row["text"]) for row in rows if row["facts"])
    statements = (sentence for text in texts for sentence in _SENTENCE.findall(text) if sentence.endswith("。"))
    clauses = dict.fromkeys(clause for statement in statements for clause in statement.rstrip("。").split(","))
    return ([Line(clause, STATEMENTS, 0.7)] for clause in clauses if len(clause) > 5 and "你" not in clause)


def _clauses_and_their_questions(rows: list[Row], chance: random.Random) -> Iterator[list[Line]]:
    """Pairs that differ by one word, so that the asking word is learned and not the subject."""
    for (clause,) in _encyclopedic_clauses(rows):
        if not _has_asking_words(clause.text) and (question := question_from(clause.text, chance)):
            yield [clause, Line(question, QUESTIONS, 0.7)]


def _spoken_lines(rows: list[Row]) -> Iterator[list[Line]]:
    """The acts are noisy, so only lines with asking words are used: those teach when such words ask nothing."""
    for row in rows:
        if _has_asking_words(text := plain(row["text"])):
            yield [Line(text, (Role.OTHER_QUESTION,) if row["act"] == "question" else STATEMENTS, 0.3)]


def _plain_comments(rows: list[Row]) -> Iterator[list[Line]]:
    texts = (plain(row["text"]) for row in rows)
    return ([Line(text, STATEMENTS, 0.5)] for text in texts if 0 < len(text) < 50 and not _has_asking_words(text))
