"""Fits the linear model over n-grams and set phrases."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from core.recognizer.network import Role
from core.recognizer.wording import GramModel, gram_value, grams
from core.training.recognizer.data import Line
from core.training.recognizer.network import possible_roles, surprise

_FEWEST_USES = 2
_SHRINKAGE = 0.25
_ITERATIONS = 60


def fit_grams(lines: Sequence[Line]) -> GramModel:
    found = [grams(line.text) for line in lines]
    uses = Counter(gram for text in found for gram in text)
    rows = {gram: row for row, gram in enumerate(gram for gram, count in uses.items() if count >= _FEWEST_USES)}
    known = [[gram for gram in text if gram in rows] for text in found]
    indices = torch.tensor([rows[gram] for text in known for gram in text])
    values = torch.tensor(
        [gram_value(gram, len(text)) for text, kept in zip(found, known, strict=True) for gram in kept]
    )
    starts = torch.tensor([0, *map(len, known[:-1])]).cumsum(0)
    right, weights = possible_roles(lines), torch.tensor([line.weight for line in lines])
    table = torch.zeros(len(rows), len(Role), requires_grad=True)
    optimizer = torch.optim.LBFGS([table], max_iter=_ITERATIONS, history_size=10, line_search_fn="strong_wolfe")

    def loss() -> Tensor:
        optimizer.zero_grad()
        logits = functional.embedding_bag(indices, table, starts, mode="sum", per_sample_weights=values)
        total = (surprise(logits, right) * weights).sum() + _SHRINKAGE * table.square().sum()
        total.backward()  # type: ignore[no-untyped-call]
        return total

    optimizer.step(loss)  # type: ignore[no-untyped-call]
    return GramModel(rows, table.detach().numpy().astype(np.float32))
