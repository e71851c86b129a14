"""Trains the ranker's networks over the linear model's rows, and writes them with the one over the reader's."""

import random
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from core.models.heads import softmax
from core.models.layers import Array
from core.ranker.learned import RANKER_FILE
from core.ranker.outputs import Bearing
from core.recognizer.grams import GRAMS_FILE, GramModel, grams
from core.recognizer.inputs import Role
from core.training.corpus import Chat
from core.training.scene_network import SceneNetwork, export
from core.training.scenes import Example, fit_on_grams, unanswered_examples, window_examples
from core.training.steps import SEED, Report

_COPIES = 3
_UNANSWERED = 900
# Passes with the chats that have only reply links, and then without them.
_LINKED_PASSES, _LABELLED_PASSES = 2, 5
# A message from which the pipeline might open a window, by P(statement).
_MAY_ASK = 0.5


def train_ranker(
    chats: Sequence[Chat], linked: Sequence[Chat], held_out: Array, on_reader: SceneNetwork, out: Path, report: Report
) -> None:
    """`linked` chats have reply links and no other labels. `held_out` has a row for each turn of the others."""
    model = GramModel.load(out / GRAMS_FILE)
    rows = np.array(
        [*held_out, *(model.row(grams(t.text)) * bool(t.text) for chat in linked for t in chat.turns)], np.float32
    )
    labelled, only_linked = _windows(chats, rows, 0), _windows(linked, rows, len(held_out))
    labelled += unanswered_examples(chats, _UNANSWERED, random.Random(SEED))
    report(f"Ranker: {len(labelled):,} labelled windows, and {len(only_linked):,} with reply links alone")
    passes = [labelled + only_linked] * _LINKED_PASSES + [labelled] * _LABELLED_PASSES
    copies = [fit_on_grams((2, len(Bearing)), passes, rows, n, out / f"ranker-{n}.pt", report) for n in range(_COPIES)]
    export(on_reader, copies, out / RANKER_FILE)


def _windows(chats: Sequence[Chat], rows: Array, start: int) -> list[Example]:
    examples: list[Example] = []
    for chat in chats:
        heads = [
            n
            for n, turn in enumerate(chat.turns)
            if "question" in chat.gold[turn.id] or softmax(rows[start + n, : len(Role)])[Role.STATEMENT] < _MAY_ASK
        ]
        examples += window_examples(chat, start, heads)
        start += len(chat.turns)
    return examples
