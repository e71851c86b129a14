"""A small transformer over whole turns, whose attention sees who speaks to whom."""

import warnings
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

from core.recognizer.features import PAIR_FEATURES, TURN_FEATURES
from core.recognizer.grams import PHRASES
from core.recognizer.inputs import READERS_VOTE, VECTOR_SIZE, Role, Trait

# The reader's row for a turn: its role and trait logits, then its vector.
ROW = len(Role) + len(Trait) + VECTOR_SIZE
# The linear model's row: its logits, then its phrases. A served row is the two, end to end.
GRAM_ROW = len(Role) + len(Trait) + len(PHRASES)
# The vector starts with what the turn asks for and what it offers, each of this size.
FIT_SIZE = 48

_WIDTH, _HEADS = 96, 4
_LINKS = PAIR_FEATURES + 3
_DROPOUT = 0.15


def wants_and_offers(rows: Tensor) -> tuple[Tensor, Tensor]:
    vectors = rows[..., -VECTOR_SIZE:]
    wants, offers = vectors[..., :FIT_SIZE], vectors[..., FIT_SIZE : 2 * FIT_SIZE]
    return functional.normalize(wants, dim=-1), functional.normalize(offers, dim=-1)


class _Layer(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.norm, self.attend = nn.LayerNorm(_WIDTH), nn.Linear(_WIDTH, 3 * _WIDTH)
        # What each head of each turn looks for among its links.
        self.seek = nn.Linear(_WIDTH, _HEADS * _LINKS)
        self.mix = nn.Linear(_WIDTH + _HEADS * _LINKS, _WIDTH)
        self.feed = nn.Sequential(
            nn.LayerNorm(_WIDTH), nn.Linear(_WIDTH, 2 * _WIDTH), nn.ReLU(), nn.Linear(2 * _WIDTH, _WIDTH)
        )
        self.dropout = nn.Dropout(_DROPOUT)
        nn.init.normal_(self.seek.bias, std=1.5)

    def forward(self, states: Tensor, links: Tensor, absent: Tensor) -> Tensor:
        normed = self.norm(states)
        query, key, value = self.attend(normed).unflatten(-1, (3, _HEADS, -1)).permute(2, 0, 3, 1, 4).unbind(0)
        sought = (self.seek(normed).unflatten(-1, (_HEADS, _LINKS)) @ links.transpose(2, 3)).transpose(1, 2)
        weights = (query @ key.transpose(2, 3) * (_WIDTH / _HEADS) ** -0.5 + sought + absent).softmax(dim=-1)
        found = torch.cat([(weights @ value).transpose(1, 2), weights.transpose(1, 2) @ links], dim=-1).flatten(2)
        states = states + self.dropout(self.mix(found))
        result: Tensor = states + self.dropout(self.feed(states))
        return result


class SceneNetwork(nn.Module):
    """Gives each turn its role logits, and `further` more. It reads the reader's rows, or the linear model's."""

    def __init__(self, depth: int, further: int, row_size: int = ROW) -> None:
        super().__init__()
        self.dropout = nn.Dropout(_DROPOUT)
        self.words = nn.Linear(row_size, _WIDTH)
        self.setting = nn.Linear(TURN_FEATURES + _LINKS, _WIDTH)
        self.layers = nn.ModuleList(_Layer() for _ in range(depth))
        self.out = nn.Sequential(nn.LayerNorm(_WIDTH), nn.Linear(_WIDTH, len(Role) + further))

    def forward(self, rows: Tensor, turns: Tensor, pairs: Tensor, focus: Tensor, present: Tensor) -> Tensor:
        """Each is by scene, then by turn. `focus` and `present` hold ones and zeros."""
        if self.words.in_features == ROW:
            wants, offers = wants_and_offers(rows)
            fit = wants @ offers.transpose(1, 2)
            links = torch.cat([pairs, torch.stack([fit, fit.transpose(1, 2), wants @ wants.transpose(1, 2)], -1)], -1)
            words = torch.tanh(rows / 4) * 2
        else:
            links, logit_count = functional.pad(pairs, (0, _LINKS - PAIR_FEATURES)), len(Role) + len(Trait)
            words = torch.cat([torch.tanh(rows[..., :logit_count] / 4) * 2, rows[..., logit_count:]], -1)
        to_focus = (links * focus[:, None, :, None]).sum(dim=2)
        states = self.words(self.dropout(words)) + self.setting(torch.cat([turns, to_focus], -1)) * 2
        for layer in self.layers:
            states = layer(states, links, (present[:, None, None] - 1) * 1e4)
        logits = self.out(states)
        # The conversation only corrects what the reader made of the words alone.
        return torch.cat([logits[..., : len(Role)] + rows[..., : len(Role)] / 2, logits[..., len(Role) :]], -1)


class _Vote(nn.Module):
    """On one scene. The networks over the linear model's rows count for more, having learned from held-out rows."""

    def __init__(self, on_reader: SceneNetwork, on_grams: list[SceneNetwork]) -> None:
        super().__init__()
        self.on_reader, self.on_grams = on_reader, nn.ModuleList(on_grams)

    def forward(self, rows: Tensor, turns: Tensor, pairs: Tensor, focus: Tensor) -> Tensor:
        scene = [part[None] for part in (turns, pairs, focus, torch.ones_like(focus))]
        by_grams = torch.stack([network(rows[None, :, ROW:], *scene)[0] for network in self.on_grams]).mean(dim=0)
        return torch.lerp(by_grams, self.on_reader(rows[None, :, :ROW], *scene)[0], READERS_VOTE)


def export(on_reader: SceneNetwork, on_grams: list[SceneNetwork], path: Path) -> None:
    shapes = {"rows": (5, ROW + GRAM_ROW), "turns": (5, TURN_FEATURES), "pairs": (5, 5, PAIR_FEATURES), "focus": (5,)}
    axes = {name: {0: "turn", 1: "turn"} if name == "pairs" else {0: "turn"} for name in [*shapes, "logits"]}
    example = tuple(torch.ones(shape) for shape in shapes.values())
    # The exporter warns of each slice that it cannot fold, which changes nothing.
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            _Vote(on_reader, on_grams).eval(),
            example,
            path,
            input_names=list(shapes),
            output_names=["logits"],
            dynamic_axes=axes,
            dynamo=False,
        )
