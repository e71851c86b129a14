"""Tunes the verifier on pairs of wordings."""

import random
from collections.abc import Callable, Sequence
from pathlib import Path

import torch
from torch.nn import functional

from core.encoder.base import BaseModel
from core.encoder.sentences import sentence_encoder
from core.encoder.tokens import Vocabulary, vocabulary
from core.encoder.tuning import save_tuning
from core.matcher.verifier import TOKENS_PER_SIDE, TUNING_FILE, PairNetwork
from core.training.matcher_data import Pair, intent_pairs, read_topics
from core.training.steps import Steps

_SEED = 7
_PASSES = 2
_BATCH = 32
_RATE = 6e-5
_DROPOUT = 0.1
# Some labels are arguable, and a verifier that is never quite sure ranks its doubts better.
_SMOOTHING = 0.03


def train(
    corpus: Path, written: Path, out: Path, encoder: BaseModel, verifier: BaseModel, report: Callable[[str], None]
) -> None:
    torch.manual_seed(_SEED)
    chance, sentences = random.Random(_SEED), sentence_encoder(encoder)
    topics = read_topics(corpus / "train", written, sentences)
    intents = intent_pairs(corpus / "train", sentences, chance)
    pairs: list[Pair] = []
    for _ in range(_PASSES):
        one_pass = [*intents, *(pair for topic in topics for pair in topic.pairs(chance))]
        pairs += chance.sample(one_pass, len(one_pass))

    network, tokens = PairNetwork(verifier, _DROPOUT).train(), vocabulary(encoder)
    starts = range(0, len(pairs), _BATCH)
    steps = Steps([{"params": list(network.parameters()), "lr": _RATE}], len(starts))
    for start in starts:
        if start % (100 * _BATCH) == 0:
            report(f"Verifier: {start:,} of {len(pairs):,} pairs")
        steps.take(_loss(network, tokens, pairs[start : start + _BATCH], chance))
    out.mkdir(parents=True, exist_ok=True)
    save_tuning(network, PairNetwork(verifier), out / TUNING_FILE)


def _loss(network: PairNetwork, tokens: Vocabulary, pairs: Sequence[Pair], chance: random.Random) -> torch.Tensor:
    turned = [(a, b, same) if chance.random() < 0.5 else (b, a, same) for a, b, same in pairs]
    encoded = sorted(((tokens.pair(a, b, TOKENS_PER_SIDE), same) for a, b, same in turned), key=lambda e: len(e[0]))
    targets = torch.tensor([1 - _SMOOTHING if same else _SMOOTHING for _, same in encoded])
    return functional.binary_cross_entropy_with_logits(network([pair for pair, _ in encoded]), targets)
