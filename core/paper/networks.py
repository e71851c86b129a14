"""The paper's three networks, with the sizes of 3.2.2 and 4.1. Each reads a batch of texts as word vectors."""

from collections.abc import Sequence
from pathlib import Path
from typing import ClassVar, Self

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

from core.errors import UserError
from core.models.layers import WIDTH
from core.paper.vectors import max_pooled, padded

_EMBEDDING = 128
_KERNELS = 256
_KERNEL_SIZE = 10
_LSTM_WIDTH = 64
_LSTM_DROPOUT = 0.2


class Network(nn.Module):
    file: ClassVar[str]

    @classmethod
    def load(cls, weights: Path) -> Self:
        network = cls()
        try:
            network.load_state_dict(load_file(weights / cls.file))
        except (OSError, SafetensorError, RuntimeError) as error:
            raise UserError(f"{weights / cls.file} is missing or damaged. `groupfaq train` writes it.") from error
        return network.eval().requires_grad_(False)

    def save(self, weights: Path) -> None:
        weights.mkdir(parents=True, exist_ok=True)
        save_file({name: value.half() for name, value in self.state_dict().items()}, weights / self.file)


class Cnn(Network):
    """Gives each text's logit of being a question."""

    file = "paper-cnn.safetensors"

    def __init__(self) -> None:
        super().__init__()
        # Without a bias, padding stays zero.
        self.embed = nn.Linear(WIDTH, _EMBEDDING, bias=False)
        self.convolve = nn.Conv1d(_EMBEDDING, _KERNELS, _KERNEL_SIZE, padding=_KERNEL_SIZE - 1)
        self.output = nn.Linear(_KERNELS, 1)

    def forward(self, texts: Sequence[Tensor]) -> Tensor:
        vectors, lengths = padded(texts)
        features = self.convolve(self.embed(vectors).transpose(1, 2)).relu().transpose(1, 2)
        logits: Tensor = self.output(max_pooled(features, lengths + _KERNEL_SIZE - 1))
        return logits.squeeze(1)


class Lstm(Network):
    """Gives each text's logit of being a question."""

    file = "paper-lstm.safetensors"

    def __init__(self) -> None:
        super().__init__()
        self.embed = nn.Linear(WIDTH, _EMBEDDING, bias=False)
        # nn.LSTM has no recurrent dropout.
        self.cell = nn.LSTMCell(_EMBEDDING, _LSTM_WIDTH)
        self.output = nn.Linear(_LSTM_WIDTH, 1)

    def forward(self, texts: Sequence[Tensor]) -> Tensor:
        vectors, lengths = padded(texts)
        # As in Keras, a text keeps its two dropout masks for all of its steps.
        keep_input, keep_state = (
            functional.dropout(torch.ones(len(texts), width), _LSTM_DROPOUT, self.training)
            for width in (_EMBEDDING, _LSTM_WIDTH)
        )
        state = memory = torch.zeros(len(texts), _LSTM_WIDTH)
        states = []
        for step in self.embed(vectors).unbind(dim=1):
            state, memory = self.cell(step * keep_input, (state * keep_state, memory))
            states.append(state)
        logits: Tensor = self.output(torch.stack(states)[lengths - 1, torch.arange(len(texts))])
        return logits.squeeze(1)


class TwM(Network):
    """The twin network: one BiLSTM reads questions and answers alike, and gives each a unit vector."""

    file = "paper-twm.safetensors"

    def __init__(self) -> None:
        super().__init__()
        self.lstm = nn.LSTM(WIDTH, _LSTM_WIDTH, batch_first=True, bidirectional=True)

    def forward(self, texts: Sequence[Tensor]) -> Tensor:
        vectors, lengths = padded(texts)
        packed, _ = self.lstm(pack_padded_sequence(vectors, lengths, batch_first=True, enforce_sorted=False))
        states, _ = pad_packed_sequence(packed, batch_first=True)
        return functional.normalize(max_pooled(states, lengths), dim=1)

    def d_scores(self, question: Tensor, candidates: Sequence[Tensor]) -> list[float]:
        """Equation 1, within the paper's range of 0 to 1."""
        asked = self([question])[0]
        return [float((self([candidate])[0] @ asked).clamp(0, 1)) for candidate in candidates]


def margin_loss(true_similarity: Tensor, false_similarity: Tensor, margin: float) -> Tensor:
    """Equation 2."""
    return (margin - (true_similarity - false_similarity)).clamp(min=0)
