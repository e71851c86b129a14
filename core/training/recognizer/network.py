"""Tunes the reading network: each line's role, and which line of a batch answers which."""

import random
from collections.abc import Iterable, Iterator, Sequence

import torch
from torch import Tensor
from torch.nn import functional

from core.models.tokens import Vocabulary
from core.recognizer.network import MAX_TOKENS, VECTOR_SIZE, ReadingNetwork, Role
from core.training.recognizer.data import QUESTIONS, Line, Passage
from core.training.steps import Steps

_BATCH_LINES = 36
_STRETCH_LINES = 10
_HEAD_RATE = 5e-4
_PAIRING_WEIGHT = 0.4
_PAIRING_SHARPNESS = 10.0
# Many members type no final punctuation.
_UNPUNCTUATED = 0.25


def batches(passages: Iterable[Passage], chance: random.Random) -> Iterator[list[Line]]:
    """One pass. Chats are cut into short stretches, which keep most answers with their questions."""
    stretches = [
        passage.lines[max(start, 0) : start + _STRETCH_LINES]
        for passage in passages
        for start in range(
            -chance.randrange(_STRETCH_LINES) * (len(passage.lines) > 2), len(passage.lines), _STRETCH_LINES
        )
    ]
    chance.shuffle(stretches)
    batch: list[Line] = []
    for stretch in stretches:
        batch += stretch
        if len(batch) >= _BATCH_LINES:
            yield batch
            batch = []
    if batch:
        yield batch


def tune(
    network: ReadingNetwork, vocabulary: Vocabulary, steps: Sequence[list[Line]], rate: float, chance: random.Random
) -> None:
    groups = [{"params": network.encoder.parameters(), "lr": rate}, {"params": [network.head], "lr": _HEAD_RATE}]
    descent = Steps(groups, len(steps))
    network.train()
    for batch in steps:
        encoded = [(vocabulary.single(_varied(line, chance), MAX_TOKENS), line) for line in batch]
        encoded.sort(key=lambda pair: len(pair[0]))
        states = network.encoder([tokens for tokens, _ in encoded])
        outputs = torch.stack([network.pooled(text) for text in states]) @ network.head.T
        descent.take(_loss(outputs, [line for _, line in encoded]))
    network.eval()


def _varied(line: Line, chance: random.Random) -> str:
    """A short question may be one by its mark alone, so it keeps it."""
    if len(line.text) > 12 and Role.OTHER_QUESTION not in line.roles and chance.random() < _UNPUNCTUATED:
        return line.text.rstrip("?。. ")
    return line.text


def possible_roles(lines: Sequence[Line]) -> Tensor:
    return torch.tensor([[role in line.roles for role in Role] for line in lines])


def surprise(logits: Tensor, right: Tensor) -> Tensor:
    """For each row, minus the log of the probability that goes to the right columns together."""
    return logits.logsumexp(dim=1) - logits.masked_fill(~right, -1e4).logsumexp(dim=1)


def _loss(outputs: Tensor, lines: Sequence[Line]) -> Tensor:
    logits, wants, offers = torch.split(outputs, [len(Role), VECTOR_SIZE, VECTOR_SIZE], dim=1)
    weights = torch.tensor([line.weight for line in lines])
    loss = (surprise(logits, possible_roles(lines)) * weights).sum()
    asks = torch.tensor([line.roles[0] in QUESTIONS for line in lines])
    pairs = torch.tensor([[bool(a.thread) and a.thread == b.thread for b in lines] for a in lines])
    pairs &= asks[:, None] & ~asks
    answered = pairs.any(dim=1)
    fits = functional.normalize(wants[answered]) @ functional.normalize(offers).T * _PAIRING_SHARPNESS
    loss += _PAIRING_WEIGHT * surprise(fits[:, ~asks], pairs[answered][:, ~asks]).sum()
    return loss / _BATCH_LINES
