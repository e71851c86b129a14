"""Fits the paper's networks with Adam, at the rate and batch size that are Keras's defaults."""

import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar

import torch
from torch import Tensor
from torch.nn import functional

from core.paper.networks import Cnn, Lstm, Network, TwM, margin_loss
from core.paper.vectors import WordVectors, words_and_marks
from core.training.steps import of_like_length

_SEED = 7
_BATCH = 32
_PASSES = 4
# As in the paper's example of a sample: one question, one true answer and three false ones.
_FALSE_ANSWERS = 3

Example = TypeVar("Example")
Classifier = TypeVar("Classifier", Cnn, Lstm)


@dataclass(frozen=True)
class Thread:
    question: str
    true: Sequence[str]
    false: Sequence[str]


def fit_classifier(kind: type[Classifier], lines: Sequence[tuple[str, bool]], vectors: WordVectors) -> Classifier:
    """`lines` say of each text whether it is a question."""
    torch.manual_seed(_SEED)
    network = kind()

    def loss(batch: Sequence[tuple[str, bool]]) -> Tensor:
        logits = network([vectors(text) for text, _ in batch])
        return functional.binary_cross_entropy_with_logits(logits, torch.tensor([float(label) for _, label in batch]))

    _fit(network, _batches(lines, [len(words_and_marks(text)) for text, _ in lines]), loss)
    return network


def fit_twm(threads: Sequence[Thread], margin: float, vectors: WordVectors) -> TwM:
    torch.manual_seed(_SEED)
    network, rng = TwM(), random.Random(_SEED)

    def loss(batch: Sequence[Thread]) -> Tensor:
        samples = [[t.question, rng.choice(t.true), *rng.choices(t.false, k=_FALSE_ANSWERS)] for t in batch]
        encoded = network([vectors(text) for sample in samples for text in sample]).unflatten(0, (len(batch), -1))
        similarities = (encoded[:, :1] * encoded[:, 1:]).sum(dim=2)
        return margin_loss(similarities[:, :1], similarities[:, 1:], margin).mean()

    _fit(network, _batches(threads, [len(words_and_marks(thread.question)) for thread in threads]), loss)
    return network


def _batches(examples: Sequence[Example], lengths: Sequence[int]) -> Iterator[list[Example]]:
    """All the passes. Texts of about one length go together, which saves most of the padding."""
    rng = random.Random(_SEED)
    for _ in range(_PASSES):
        batches = [[examples[n] for n in places] for places in of_like_length(lengths, _BATCH, 1.5, rng)]
        rng.shuffle(batches)
        yield from batches


def _fit(network: Network, batches: Iterator[list[Example]], loss: Callable[[Sequence[Example]], Tensor]) -> None:
    optimizer = torch.optim.Adam(network.parameters())
    for batch in batches:
        optimizer.zero_grad()
        loss(batch).backward()  # type: ignore[no-untyped-call]
        optimizer.step()
    network.eval().requires_grad_(False)
