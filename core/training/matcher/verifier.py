"""Tunes the verifier: first on the families, then on those with the rarer and harder examples."""

import random
from collections.abc import Sequence
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

from core.matcher.inputs import DEPTH, VERIFIER_FILE, verifier_input
from core.models.base import BaseModel
from core.models.layers import WIDTH, base_array
from core.models.tokens import Vocabulary
from core.training.matcher.families import Family
from core.training.matcher.pairs import Pair, family_pairs
from core.training.steps import SEED, Report, tune
from core.training.transformer import MiniLM
from core.training.tuning import save_weight_delta

_FROZEN = 3
_SETS_A_BATCH = 16
# The passes over the families, and the rate.
_FIRST_STAGE = 2, 1e-4
_SECOND_STAGE = 2, 7e-5
# Some labels are arguable, and a verifier that is never quite sure ranks its doubts better.
_SMOOTHING = 0.02


class Verifier(nn.Module):
    def __init__(self, base: BaseModel) -> None:
        super().__init__()
        self.body = MiniLM(base, DEPTH, _FROZEN)
        self.head = nn.ModuleDict({"hidden": nn.Linear(WIDTH, WIDTH), "out": nn.Linear(WIDTH, 2)})
        for ours, theirs in (("hidden", "dense"), ("out", "out_proj")):
            for kind, parameter in self.head[ours].named_parameters():
                parameter.data.copy_(torch.from_numpy(base_array(base, f"classifier.{theirs}.{kind}")))
        # The base scores relevance far more sharply than these labels bear.
        self.head.get_parameter("out.weight").data *= 0.4

    def loss(self, vocabulary: Vocabulary, pairs: Sequence[Pair]) -> Tensor:
        states = self.body([verifier_input(vocabulary, pair.asked, pair.question, pair.answer) for pair in pairs])
        logits = self.head["out"](self.head["hidden"](torch.stack([text[0] for text in states])).tanh())
        targets = torch.tensor([1 - _SMOOTHING if pair.holds else _SMOOTHING for pair in pairs])
        return functional.binary_cross_entropy_with_logits(
            logits[range(len(pairs)), [p.output for p in pairs]], targets
        )


def train_verifier(
    groups: Sequence[Sequence[Family]],
    harder: Sequence[list[Pair]],
    base: BaseModel,
    vocabulary: Vocabulary,
    out: Path,
    report: Report,
) -> None:
    rng, network = random.Random(SEED), Verifier(base)
    for stage, ((passes, rate), more) in enumerate([(_FIRST_STAGE, []), (_SECOND_STAGE, harder)], 1):
        sets = [*(pairs for _ in range(passes) for group in groups for pairs in family_pairs(group, rng)), *more]
        rng.shuffle(sets)
        starts = range(0, len(sets), _SETS_A_BATCH)
        batches = [[pair for pairs in sets[n : n + _SETS_A_BATCH] for pair in pairs] for n in starts]
        rates = [{"params": network.parameters(), "lr": rate}]
        tune(network, rates, batches, lambda b: network.loss(vocabulary, b), out / f"verifier-{stage}.pt", report)
        save_weight_delta(network.body, network.head.state_dict(), out / VERIFIER_FILE)
