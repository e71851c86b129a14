"""Trains the ranker's network further, on the rows of the finished reader."""

import copy
import random
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from core.models.layers import Array
from core.ranker.learned import RANKER_FILE
from core.recognizer.inputs import Role
from core.recognizer.reader import Reader
from core.training.corpus import Chat
from core.training.scene_network import SceneNetwork, export
from core.training.scenes import Example, scene_loss, window_examples
from core.training.steps import SEED, Report, tune

_BATCH = 48
_RANKER_PASSES, _RANKER_COPIES = 5, 3
_RATE = 1e-3
# The reader has seen these very messages, so its rows are blurred to about what they are worth on new ones.
_BLUR = 0.5
# A message from which the pipeline might open a window, by the reader's P(statement).
_MAY_ASK = 0.6


def train_ranker(
    chats: Sequence[Chat], linked: Sequence[Chat], reader: Reader, start: SceneNetwork, out: Path, report: Report
) -> None:
    """`linked` chats have reply links and no other labels."""
    rng = random.Random(SEED)
    rows: list[Array] = []
    examples: list[Example] = []
    for chat in (*chats, *linked):
        asks = [bool(turn.text) and reader.roles(turn.text)[Role.STATEMENT] < _MAY_ASK for turn in chat.turns]
        heads = [n for n, turn in enumerate(chat.turns) if asks[n] or "question" in chat.gold[turn.id]]
        examples += window_examples(chat, len(rows), heads)
        rows += [reader.row(turn.text) for turn in chat.turns]
    table = torch.from_numpy(np.stack(rows))
    report(f"Ranker: {len(examples):,} windows")
    copies = [copy.deepcopy(start) for _ in range(_RANKER_COPIES)]
    for n, network in enumerate(copies, 1):
        fit(network, examples, table, _RANKER_PASSES, rng, out / f"ranker-{n}.pt", report)
    export(copies, out / RANKER_FILE)


def fit(
    network: SceneNetwork,
    examples: Sequence[Example],
    table: Tensor,
    passes: int,
    rng: random.Random,
    checkpoint: Path,
    report: Report,
) -> None:
    drawn = [example for _ in range(passes) for example in rng.sample(examples, len(examples))]
    spread = table.std(dim=0) * _BLUR

    def loss_of(batch: Sequence[Example]) -> Tensor:
        row_of = {place: n for n, place in enumerate(dict.fromkeys(p for example in batch for p in example.places))}
        rows = table[list(row_of)]
        rows = rows + torch.randn_like(rows) * spread * rows.any(dim=1, keepdim=True)
        return scene_loss(network, batch, rows, row_of) / len(batch)

    batches = [drawn[n : n + _BATCH] for n in range(0, len(drawn), _BATCH)]
    tune(network, [{"params": network.parameters(), "lr": _RATE}], batches, loss_of, checkpoint, report)
