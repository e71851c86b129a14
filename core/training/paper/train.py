"""Trains the paper's CNN, LSTM and TwM."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from core.chat.turn import Turn
from core.models.base import BaseModel
from core.paper.networks import Cnn, Lstm
from core.paper.rankers import TopCandidate, TwMScorers
from core.paper.vectors import WordVectors
from core.training.corpus import Chat, Row, Sources, fold_of, rows_matching
from core.training.evaluation.measures import LabelledWindow, answered_windows, top_1
from core.training.paper.networks import Thread, fit_classifier, fit_twm
from core.training.steps import Report

_MARGINS = (0.05, 0.1, 0.2, 0.4)
# 2.2: no answer is further off than this.
_WINDOW = 10


def train(sources: Sources, out: Path, encoder: BaseModel, report: Report) -> None:
    chats, vectors = sources.chats(), WordVectors(encoder)
    rows = [*sources.public("lines-zh-groups"), *rows_matching(sources.written, "lines-*.jsonl")]
    train_recognizers([*_chat_lines(chats), *labelled_lines(rows)], vectors, out, report)
    _train_twm(chats, vectors, out, report)


def labelled_lines(rows: Iterable[Row]) -> list[tuple[str, bool]]:
    return [(row["text"], "question" in row["gold"]) for row in rows]


def train_recognizers(lines: Sequence[tuple[str, bool]], vectors: WordVectors, out: Path, report: Report) -> None:
    report(f"Paper: the CNN and the LSTM, on {len(lines):,} lines")
    fit_classifier(Cnn, lines, vectors).save(out)
    fit_classifier(Lstm, lines, vectors).save(out)


def _chat_lines(chats: Iterable[Chat]) -> list[tuple[str, bool]]:
    """The later parts of a split question are neither questions nor statements."""
    labelled = ((turn.text, chat.gold[turn.id]) for chat in chats for turn in chat.turns)
    return [(text, "question" in gold) for text, gold in labelled if text and "continues" not in gold]


def _train_twm(chats: Sequence[Chat], vectors: WordVectors, out: Path, report: Report) -> None:
    """The margin is the one that ranks best in a third of the groups, after learning from the others."""
    cases = answered_windows(chats, _WINDOW)
    questions = {(chat.name, id_) for chat in chats for id_, gold in chat.gold.items() if "question" in gold}

    def is_question(turn: Turn) -> bool:
        return (turn.message.group, turn.id) in questions

    held_out = [case for case in cases if fold_of(case.window.head.message.group) == 0]
    seen = _threads((case for case in cases if fold_of(case.window.head.message.group) != 0), is_question)

    def held_out_top_1(margin: float) -> float:
        share = top_1(held_out, TopCandidate(TwMScorers(fit_twm(seen, margin, vectors), vectors).rank, is_question))
        report(f"Paper: TwM with a margin of {margin} ranks {share.part:,} of {share.whole:,} held-out answers first")
        return share.value

    margin, threads = max(_MARGINS, key=held_out_top_1), _threads(cases, is_question)
    report(f"Paper: TwM with a margin of {margin}, on {len(threads):,} questions")
    fit_twm(threads, margin, vectors).save(out)


def _threads(cases: Iterable[LabelledWindow], is_question: Callable[[Turn], bool]) -> list[Thread]:
    threads = []
    for case in cases:
        turns = [turn for turn in case.window.candidates if turn.text and not is_question(turn)]
        true = [turn.text for turn in turns if turn.id in case.answers]
        false = [turn.text for turn in turns if turn.id not in case.answers]
        if true and false:
            threads.append(Thread(case.window.text, true, false))
    return threads
