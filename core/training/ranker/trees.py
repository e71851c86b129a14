"""Fits boosted trees with LightGBM, and turns them into plain arrays."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.ranker.trees import Table, Trees

_SETTINGS = {
    "objective": "binary",
    "learning_rate": 0.04,
    "max_depth": 6,
    "min_data_in_leaf": 20,
    "feature_fraction": 0.3,
    "bagging_fraction": 0.7,
    "bagging_freq": 1,
    "lambda_l2": 10.0,
    "max_bin": 63,
    "use_missing": False,
    "seed": 7,
    "deterministic": True,
    "force_col_wise": True,
    "num_threads": 1,
    "verbose": -1,
}


def fit_trees(
    signals: Sequence[str], table: Table, right: NDArray[np.bool_], weights: NDArray[np.float64], **settings: Any
) -> Trees:
    import lightgbm  # in the `train` extra

    booster = lightgbm.train(_SETTINGS | settings, lightgbm.Dataset(table, right, weight=weights))
    return as_trees(booster.dump_model(), signals)


def as_trees(model: Mapping[str, Any], signals: Sequence[str]) -> Trees:
    columns: list[int] = []
    thresholds: list[float] = []
    children: list[tuple[int, int]] = []
    values: list[float] = []

    def add(node: Mapping[str, Any]) -> int:
        at = len(columns)
        columns.append(node.get("split_feature", 0))
        thresholds.append(node.get("threshold", 0.0))
        values.append(node.get("leaf_value", 0.0))
        children.append((at, at))
        if "left_child" in node:
            children[at] = add(node["left_child"]), add(node["right_child"])
        return at

    roots = [add(tree["tree_structure"]) for tree in model["tree_info"]]
    return Trees(
        np.array(signals),
        np.array(roots, np.int32),
        np.array(columns, np.int32),
        np.array(thresholds, np.float32),
        np.array(children, np.int32),
        np.array(values, np.float32),
    )
