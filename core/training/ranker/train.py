"""Trains the ranker, on readings by recognizers that had not seen the chat in question."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from core.models.base import BaseModel
from core.ranker.learned import ANSWER_FILE, WORTH_FILE
from core.ranker.signals import Signals, candidate_signals, question_signals
from core.ranker.trees import Trees
from core.recognizer import Reading
from core.recognizer.wording import plain
from core.training.corpus import fold_of, training_chats
from core.training.ranker.trees import fit_trees
from core.training.ranker.windows import askings
from core.training.recognizer.train import held_out_readings

Example = tuple[Signals, bool, float]


def train(corpus: Path, written: Path, out: Path, encoder: BaseModel, report: Callable[[str], None]) -> None:
    held_out = held_out_readings(out)
    answers: list[Example] = []
    questions: list[Example] = []
    for chat in training_chats(corpus, written):
        fold, right = fold_of(chat.messages[0].group), chat.answers()
        readings = [held_out.get((fold, plain(message.text)), Reading()) for message in chat.messages]
        for asking in askings(chat.messages, readings):
            is_faq, wanted = chat.is_faq(asking.head.id), right.get(chat.head(asking.head.id), set())
            for window in asking.looks:
                weight, question = (0.6 if chat.is_irc else 1) / len(asking.looks), question_signals(window)
                questions.append((question, is_faq, weight))
                if "question" in chat.gold.get(chat.head(asking.head.id), {}):
                    for turn, signals in zip(window.candidates, candidate_signals(window), strict=True):
                        answers.append((question | signals, turn.id in wanted, weight * (1 if is_faq else 0.5)))
    report(f"Ranker: {len(questions):,} windows, {len(answers):,} candidates")
    _fit(answers, num_iterations=400, num_leaves=20).save(out / ANSWER_FILE)
    _fit(questions, num_iterations=200, num_leaves=8).save(out / WORTH_FILE)


def _fit(examples: Sequence[Example], **settings: Any) -> Trees:
    rows, right, weights = zip(*examples, strict=True)
    table = np.array([list(row.values()) for row in rows], np.float32)
    return fit_trees(list(rows[0]), table, np.array(right), np.array(weights), **settings)
