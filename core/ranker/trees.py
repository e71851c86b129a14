"""Boosted decision trees as plain arrays, so that serving needs only numpy."""

from dataclasses import dataclass, fields
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Table = NDArray[np.float32]


@dataclass(frozen=True)
class Trees:
    """All the nodes of all the trees in one list. A leaf leads to itself."""

    # The name of each column of a table.
    signals: NDArray[np.str_]
    roots: NDArray[np.int32]
    columns: NDArray[np.int32]
    thresholds: NDArray[np.float32]
    # For each node, where a value up to its threshold leads and where a higher one does.
    children: NDArray[np.int32]
    values: NDArray[np.float32]

    def logits(self, table: Table) -> NDArray[np.float64]:
        rows = np.arange(len(table))[:, None]
        nodes = np.broadcast_to(self.roots, (len(table), len(self.roots)))
        while True:
            higher = table[rows, self.columns[nodes]] > self.thresholds[nodes]
            reached = self.children[nodes, higher.view(np.int8)]
            if np.array_equal(reached, nodes):
                sums: NDArray[np.float64] = self.values[nodes].sum(axis=1, dtype=np.float64)
                return sums
            nodes = reached

    def save(self, path: Path) -> None:
        np.savez_compressed(path, **{field.name: getattr(self, field.name) for field in fields(self)})

    @classmethod
    def load(cls, path: Path) -> "Trees":
        with np.load(path) as stored:
            return cls(**stored)
