"""Tunes the verifier on pairs of wordings."""

import random
from collections.abc import Callable, Sequence
from pathlib import Path

import torch
from torch.nn import functional

from core.matcher.verifier import TOKENS_PER_SIDE, TUNING_FILE, PairNetwork
from core.models.base import BaseModel
from core.models.sentences import sentence_encoder
from core.models.tokens import Vocabulary, vocabulary
from core.models.tuning import apply_tuning, save_tuning
from core.training.matcher.data import Pair, intent_pairs, read_topics, template_pairs
from core.training.steps import Steps

_SEED = 7
_PASSES = 2
_BATCH = 32
_RATE = 6e-5
_SHARPENING_RATE = 3e-5
_REHEARSED_PAIRS = 5000
_TEMPLATE_PAIRS = 3500
_DROPOUT = 0.1
# Some labels are arguable, and a verifier that is never quite sure ranks its doubts better.
_SMOOTHING = 0.03


def train(
    corpus: Path, written: Path, out: Path, encoder: BaseModel, verifier: BaseModel, report: Callable[[str], None]
) -> None:
    torch.manual_seed(_SEED)
    chance = random.Random(_SEED)
    one_pass = _passes(corpus, written, encoder, chance)
    network = PairNetwork(verifier, _DROPOUT)
    _tune(network, vocabulary(encoder), [pair for _ in range(_PASSES) for pair in one_pass()], _RATE, chance, report)
    out.mkdir(parents=True, exist_ok=True)
    save_tuning(network, PairNetwork(verifier), out / TUNING_FILE)
    sharpen(corpus, written, out, encoder, verifier, report)


def sharpen(
    corpus: Path, written: Path, out: Path, encoder: BaseModel, verifier: BaseModel, report: Callable[[str], None]
) -> None:
    """A short second stage on the saved tuning, against taking shared words for sameness."""
    torch.manual_seed(_SEED)
    chance, network = random.Random(_SEED), PairNetwork(verifier, _DROPOUT)
    apply_tuning(network, out / TUNING_FILE)
    rehearsed = _passes(corpus, written, encoder, chance)()[:_REHEARSED_PAIRS]
    pairs = [*rehearsed, *template_pairs(written, _TEMPLATE_PAIRS, chance)]
    _tune(network, vocabulary(encoder), chance.sample(pairs, len(pairs)), _SHARPENING_RATE, chance, report)
    save_tuning(network, PairNetwork(verifier), out / TUNING_FILE)


def _passes(corpus: Path, written: Path, encoder: BaseModel, chance: random.Random) -> Callable[[], list[Pair]]:
    """Each call draws the near misses anew."""
    topics = read_topics(corpus / "train", written, sentence_encoder(encoder))
    intents = intent_pairs(corpus / "train", sentence_encoder(encoder), chance)

    def one_pass() -> list[Pair]:
        pairs = [*intents, *(pair for topic in topics for pair in topic.pairs(chance))]
        return chance.sample(pairs, len(pairs))

    return one_pass


def _tune(
    network: PairNetwork,
    tokens: Vocabulary,
    pairs: Sequence[Pair],
    rate: float,
    chance: random.Random,
    report: Callable[[str], None],
) -> None:
    starts = range(0, len(pairs), _BATCH)
    steps = Steps([{"params": list(network.train().parameters()), "lr": rate}], len(starts))
    for start in starts:
        if start % (100 * _BATCH) == 0:
            report(f"Verifier: {start:,} of {len(pairs):,} pairs")
        steps.take(_loss(network, tokens, pairs[start : start + _BATCH], chance))


def _loss(network: PairNetwork, tokens: Vocabulary, pairs: Sequence[Pair], chance: random.Random) -> torch.Tensor:
    turned = [(a, b, same) if chance.random() < 0.5 else (b, a, same) for a, b, same in pairs]
    encoded = sorted(((tokens.pair(a, b, TOKENS_PER_SIDE), same) for a, b, same in turned), key=lambda e: len(e[0]))
    targets = torch.tensor([1 - _SMOOTHING if same else _SMOOTHING for _, same in encoded])
    return functional.binary_cross_entropy_with_logits(network([pair for pair, _ in encoded]), targets)
