"""Trains the recognizer.

The network first learns from the sources that are no group chat. Copies of it then learn the chats, each without one
fold, and their mean is what ships. What each copy makes of its unseen fold sets the weights of the two models' votes,
and is what the ranker trains on.
"""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from core.errors import UserError
from core.models.base import BaseModel
from core.models.tokens import vocabulary
from core.models.tuning import save_tuning
from core.recognizer import Reading
from core.recognizer.learned import GRAMS_FILE, NETWORK_FILE, reading_from
from core.recognizer.network import MAX_TOKENS, ReadingNetwork, Role
from core.recognizer.wording import GramModel
from core.training.corpus import FOLDS, training_chats
from core.training.recognizer.data import Line, Passage, background, chat_passage, labelled_lines
from core.training.recognizer.grams import fit_grams
from core.training.recognizer.network import batches, possible_roles, surprise, tune

# For the ranker's training only; it does not ship.
HELD_OUT_FILE = "recognizer-held-out.npz"

_SEED = 7
_DROPOUT = 0.1
_BACKGROUND_RATE = 1.5e-4
_CHAT_RATE = 1.2e-4
# The share of the background that is seen again in each pass over the chats, so that it is not forgotten.
_REHEARSED = 0.15


@dataclass(frozen=True)
class _Unseen:
    """What the two models made of lines that they had not learned."""

    lines: list[Line]
    fold: int
    outputs: NDArray[np.float32]
    gram_logits: NDArray[np.float32]


def train(
    corpus: Path, written: Path, out: Path, encoder: BaseModel, report: Callable[[str], None], passes: int = 2
) -> None:
    torch.manual_seed(_SEED)
    chance, tokens = random.Random(_SEED), vocabulary(encoder)
    passages = [*map(chat_passage, training_chats(corpus, written)), *labelled_lines(corpus, written)]
    general = background(corpus, written, chance)
    out.mkdir(parents=True, exist_ok=True)

    first = [*general, *(passage for passage in passages if passage.fold is None)]
    report(f"Recognizer: learning from {len(_lines(first)):,} lines that are no group chat")
    start = ReadingNetwork(encoder, _DROPOUT)
    torch.nn.init.normal_(start.head, std=0.005)
    tune(start, tokens, list(batches(first, chance)), _BACKGROUND_RATE, chance)

    copies, unseen = [], []
    for fold in range(FOLDS):
        seen = [passage for passage in passages if passage.fold != fold]
        report(f"Recognizer: fold {fold + 1} of {FOLDS}, {len(_lines(seen)):,} lines")
        rehearsals = (chance.sample(general, int(_REHEARSED * len(general))) for _ in range(passes))
        steps = [batch for rehearsal in rehearsals for batch in batches([*seen, *rehearsal], chance)]
        network = ReadingNetwork(encoder, _DROPOUT)
        network.load_state_dict(start.state_dict())
        tune(network, tokens, steps, _CHAT_RATE, chance)
        copies.append(network.state_dict())
        lines = _lines([passage for passage in passages if passage.fold == fold])
        outputs = network.outputs([tokens.single(line.text, MAX_TOKENS) for line in lines])
        gram_logits = fit_grams(_lines([*seen, *general])).logits([line.text for line in lines])
        unseen.append(_Unseen(lines, fold, outputs, gram_logits))

    network_vote, gram_vote = _votes(unseen)
    report(f"Recognizer: the network's vote counts {network_vote:.2f}, the n-grams' {gram_vote:.2f}")
    mean = {name: torch.stack([weights[name] for weights in copies]).mean(dim=0) for name in copies[0]}
    mean["head"][: len(Role)] *= network_vote
    start.load_state_dict(mean)
    save_tuning(start, ReadingNetwork(encoder), out / NETWORK_FILE)
    grams = fit_grams(_lines([*passages, *general]))
    GramModel(grams.rows, grams.table * gram_vote).save(out / GRAMS_FILE)
    for part in unseen:
        part.outputs[:, : len(Role)] = network_vote * part.outputs[:, : len(Role)] + gram_vote * part.gram_logits
    _save_held_out(unseen, out / HELD_OUT_FILE)


def held_out_readings(folder: Path) -> dict[tuple[int, str], Reading]:
    """For a fold and a plain text in it, the reading by models that had not seen that fold."""
    if not (folder / HELD_OUT_FILE).is_file():
        raise UserError(f"{folder} has no {HELD_OUT_FILE}. Train the recognizer into that folder first.")
    with np.load(folder / HELD_OUT_FILE) as stored:
        keys = zip(stored["folds"].tolist(), stored["texts"].tolist(), strict=True)
        return dict(zip(keys, map(reading_from, stored["outputs"]), strict=True))


def _save_held_out(unseen: Sequence[_Unseen], path: Path) -> None:
    np.savez_compressed(
        path,
        folds=[part.fold for part in unseen for _ in part.lines],
        texts=[line.text for part in unseen for line in part.lines],
        outputs=np.concatenate([part.outputs for part in unseen]),
    )


def _lines(passages: Sequence[Passage]) -> list[Line]:
    return [line for passage in passages for line in passage.lines]


def _votes(unseen: Sequence[_Unseen]) -> tuple[float, float]:
    """The weights at which the sum of the two models' logits is best calibrated."""
    network = torch.from_numpy(np.concatenate([part.outputs[:, : len(Role)] for part in unseen]))
    grams = torch.from_numpy(np.concatenate([part.gram_logits for part in unseen]))
    right = possible_roles([line for part in unseen for line in part.lines])
    votes = torch.full((2,), 0.5, requires_grad=True)
    optimizer = torch.optim.LBFGS([votes], line_search_fn="strong_wolfe")

    def loss() -> Tensor:
        optimizer.zero_grad()
        total = surprise(votes[0] * network + votes[1] * grams, right).mean()
        total.backward()  # type: ignore[no-untyped-call]
        return total

    optimizer.step(loss)  # type: ignore[no-untyped-call]
    return votes[0].item(), votes[1].item()
