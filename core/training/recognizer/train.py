"""Trains the recognizer's network over the linear model's rows, and writes it with the one over the reader's."""

from collections.abc import Sequence
from itertools import accumulate
from pathlib import Path

from core.models.layers import Array
from core.recognizer.learned import RECOGNIZER_FILE
from core.training.corpus import Chat
from core.training.scene_network import SceneNetwork, export
from core.training.scenes import fit_on_grams, turn_examples
from core.training.steps import Report

_PASSES = 3


def train_recognizer(chats: Sequence[Chat], rows: Array, on_reader: SceneNetwork, out: Path, report: Report) -> None:
    starts = accumulate((len(chat.turns) for chat in chats), initial=0)
    examples = [example for chat, start in zip(chats, starts, strict=False) for example in turn_examples(chat, start)]
    network = fit_on_grams((1, 0), [examples] * _PASSES, rows, 0, out / "recognizer.pt", report)
    export(on_reader, [network], out / RECOGNIZER_FILE)
