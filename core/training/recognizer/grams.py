"""Fits the linear model over n-grams and set phrases."""

import random
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from core.models.layers import Array
from core.recognizer.grams import GRAMS_FILE, GramModel, grams
from core.recognizer.inputs import Role, Trait
from core.training.corpus import FOLDS, Chat, Sources, fold_of
from core.training.recognizer.background import background
from core.training.recognizer.lines import Line, chat_lines, labelled_lines
from core.training.scenes import choice_loss
from core.training.steps import SEED, Report

_FEWEST_USES = 2
_SHRINKAGE = 0.17
_ITERATIONS = 70
# The model is cheap, so it takes more of the background than one of the reader's passes.
_BACKGROUND_PASSES = 3


def train_grams(sources: Sources, chats: Sequence[Chat], out: Path, report: Report) -> Array:
    """Returns a row for each of the chats' turns, by a model that had not seen its chat, for the ranker."""
    rng = random.Random(SEED)
    drawn = (rng.sample(every, min(n * _BACKGROUND_PASSES, len(every))) for every, n in background(sources, rng))
    single = [*labelled_lines(sources), *(line for some in drawn for lines in some for line in lines)]
    turns = [(line, fold_of(chat.name)) for chat in chats for line in chat_lines(chat)]
    examples = [(line, grams(line.text), fold) for line, fold in (*turns, *((line, -1) for line in single))]
    models = []
    for held_out in range(FOLDS + 1):
        report(f"n-grams: model {held_out + 1} of {FOLDS + 1}")
        models.append(_fit([(line, found) for line, found, fold in examples if line.text and fold != held_out]))
    models[FOLDS].save(out / GRAMS_FILE)
    return np.stack([models[fold].row(found) * bool(line.text) for line, found, fold in examples[: len(turns)]])


def _fit(examples: Sequence[tuple[Line, dict[str, float]]]) -> GramModel:
    uses = Counter(gram for _, found in examples for gram in found)
    rows = {gram: row for row, gram in enumerate(gram for gram, count in uses.items() if count >= _FEWEST_USES)}
    known = [(n, rows[g], value) for n, (_, found) in enumerate(examples) for g, value in found.items() if g in rows]
    texts, columns, values = (torch.tensor(column) for column in zip(*known, strict=True))
    starts = torch.searchsorted(texts, torch.arange(len(examples)))
    by_gram = columns.argsort(stable=True)
    transposed = texts[by_gram], torch.searchsorted(columns[by_gram], torch.arange(len(rows))), values[by_gram]
    lines = [line for line, _ in examples]
    roles = torch.tensor([[role in line.roles for role in Role] for line in lines])
    weights = torch.tensor([line.weight for line in lines])
    traits, counts = torch.tensor([line.traits for line in lines]).unbind(dim=-1)
    counts = counts * torch.where(torch.arange(len(Trait)) == Trait.ANSWERS, 2, 1 + 4 * traits)
    # Common grams take small steps and rare ones large steps, or the fit would need many more.
    scale = torch.zeros(len(rows)).index_add_(0, columns, values.square()).mul(0.05).add(1).rsqrt()[:, None]
    scaled = torch.zeros(len(rows), len(Role) + len(Trait), requires_grad=True)
    optimizer = torch.optim.LBFGS([scaled], max_iter=_ITERATIONS, history_size=6, line_search_fn="strong_wolfe")

    def loss() -> Tensor:
        table = scaled.detach() * scale
        logits = _sums(table, columns, starts, values).requires_grad_()
        total = (choice_loss(logits[:, : len(Role)], roles) * weights).sum()
        total += functional.binary_cross_entropy_with_logits(logits[:, len(Role) :], traits, counts, reduction="sum")
        (slopes,) = torch.autograd.grad(total, logits)
        scaled.grad = (_sums(slopes, *transposed) + 2 * _SHRINKAGE * table) * scale
        return total.detach() + _SHRINKAGE * table.square().sum()

    optimizer.step(loss)  # type: ignore[no-untyped-call]
    return GramModel(rows, (scaled.detach() * scale).numpy())


def _sums(table: Tensor, picked: Tensor, starts: Tensor, values: Tensor) -> Tensor:
    return functional.embedding_bag(picked, table, starts, mode="sum", per_sample_weights=values)
