"""Tunes the retriever to find both another wording of a question and that wording with its answer."""

import random
from collections.abc import Iterator, Sequence
from pathlib import Path

import torch
from torch import Tensor
from torch.nn import functional

from core.matcher.inputs import DEPTH, RETRIEVER_FILE, retriever_input
from core.models.base import BaseModel
from core.models.tokens import vocabulary
from core.training.matcher.families import Family
from core.training.steps import SEED, Report, tune
from core.training.transformer import MiniLM
from core.training.tuning import save_weight_delta

_PASSES = 4
_FAMILIES_A_BATCH = 36
_FROZEN = 2
_RATE = 1e-4
_SCALE = 20.0

# Two wordings, and a third with the answer.
Row = tuple[str, str, str, str]


def train_retriever(groups: Sequence[Sequence[Family]], base: BaseModel, out: Path, report: Report) -> None:
    rng, tokens = random.Random(SEED), vocabulary(base)
    batches = []
    for _ in range(_PASSES):
        one_pass = [batch for group in groups for batch in _batches(group, rng)]
        batches += rng.sample(one_pass, len(one_pass))
    network = MiniLM(base, DEPTH, _FROZEN)

    def loss_of(batch: list[Row]) -> Tensor:
        texts = [retriever_input(tokens, *text) for a, b, c, answer in batch for text in ((a,), (b,), (c, answer))]
        first, second, entry = functional.normalize(network.means(texts)).view(len(batch), 3, -1).unbind(dim=1)
        pairs = ((first, second), (second, first), (first, entry), (second, entry))
        right = torch.arange(len(batch))
        return torch.stack([functional.cross_entropy(_SCALE * a @ b.T, right) for a, b in pairs]).mean()

    tune(network, [{"params": network.parameters(), "lr": _RATE}], batches, loss_of, out / "retriever.pt", report)
    save_weight_delta(network, {}, out / RETRIEVER_FILE)


def _batches(group: Sequence[Family], rng: random.Random) -> Iterator[list[Row]]:
    """One group a batch, with its blocks kept together, so that the negatives are siblings."""
    order = {family.block: rng.random() for family in group}
    families = sorted((f for f in group if len(f.wordings) > 1), key=lambda family: order[family.block])
    count = max(1, round(len(families) / _FAMILIES_A_BATCH))
    for n in range(count):
        rows = []
        for family in families[n * len(families) // count : (n + 1) * len(families) // count]:
            first, second, third, *_ = rng.sample(family.wordings, len(family.wordings)) * 2
            rows.append((first, second, third, family.answer))
        yield rows
