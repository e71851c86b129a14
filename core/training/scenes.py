"""Labelled scenes for the recognizer's and the ranker's networks, and their loss."""

import random
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from itertools import accumulate
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from core.chat.text import language_of
from core.models.layers import Array
from core.ranker.outputs import Bearing
from core.recognizer.features import PAIR_FEATURES, TURN_FEATURES, Scene, features, scene_of_turn, scene_of_window
from core.recognizer.inputs import Role
from core.training.corpus import Chat
from core.training.recognizer.lines import has_traits, roles_of
from core.training.scene_network import GRAM_ROW, SceneNetwork
from core.training.steps import SEED, Report, tune

_WINDOW = 10
_BATCH, _RATE = 48, 2e-3
_LINK_WEIGHT = 0.2
_OTHER_QUESTION_WEIGHT = 0.35


@dataclass(frozen=True, slots=True)
class Example:
    # Where its turns stand among all the training turns.
    places: Sequence[int]
    focus: int
    turns: Array
    pairs: Array
    roles: tuple[Role, ...]
    # [turns, len(Bearing)] each: the labels, and how much they count.
    bearings: Array
    weights: Array


def _example(scene: Scene, places: Mapping[str, int], roles: tuple[Role, ...]) -> Example:
    labels = (np.zeros((len(scene.turns), len(Bearing)), np.float32) for _ in range(2))
    return Example([places[turn.id] for turn in scene.turns], scene.focus, *features(scene), roles, *labels)


def turn_examples(chat: Chat, start: int) -> Iterator[Example]:
    """`start` is the place of the chat's first turn."""
    places = {turn.id: start + n for n, turn in enumerate(chat.turns)}
    for n, turn in enumerate(chat.turns):
        if turn.text:
            scene = scene_of_turn(turn, chat.turns[max(0, n - _WINDOW) : n])
            yield _example(scene, places, roles_of(chat.gold[turn.id], turn.text))


def window_examples(chat: Chat, start: int, heads: Sequence[int]) -> Iterator[Example]:
    """The windows that the turns at `heads` would open. A chat may have reply links and no other labels."""
    places, answers = {turn.id: start + n for n, turn in enumerate(chat.turns)}, chat.answers()
    asked = {id_: gold["question"] for id_, gold in chat.gold.items() if "question" in gold}
    # Some chats have only their FAQ questions' answers labelled.
    others = [bool(answers[id_]) for id_, kind in asked.items() if kind == "other"]
    other_weight = _OTHER_QUESTION_WEIGHT * (has_traits(chat) or sum(others) > 0.15 * len(others))
    for place in heads:
        if not (window := chat.window(place, _WINDOW)):
            continue
        head, scene = window.head.id, scene_of_window(window)
        example = _example(scene, places, roles_of(chat.gold[head], window.head.text) if asked else tuple(Role))
        weight = {"faq": 1.0, "other": other_weight}.get(asked.get(head, ""), 0.0)
        parts = {part.id for part in window.parts}
        thread, offered = set(parts), set()
        for row, turn in enumerate(window.candidates, len(scene.turns) - len(window.candidates)):
            gold = chat.gold[turn.id]
            links, tries, right = set(gold.get("links", ())), gold.get("tries") == head, turn.id in answers[head]
            labels = {
                Bearing.ANSWERS: (right, weight),
                Bearing.UNDONE: (tries, 2 * weight if has_traits(chat) else weight * right),
                Bearing.UNDOES: (gold.get("undoes") in offered, weight * has_traits(chat)),
                Bearing.REPLIES: (bool(links & parts), _LINK_WEIGHT * ("links" in gold)),
                Bearing.IN_THREAD: (bool(links & thread), _LINK_WEIGHT * ("links" in gold)),
            }
            example.bearings[row], example.weights[row] = zip(*labels.values(), strict=True)
            thread |= {turn.id} if links & thread else set()
            offered |= {turn.id} if tries or right else set()
        yield example


def unanswered_examples(chats: Sequence[Chat], count: int, rng: random.Random) -> Iterator[Example]:
    """A question, a long silence, and then other talk. Quiet groups have much of that, the labelled chats little."""
    starts = accumulate((len(chat.turns) for chat in chats), initial=0)
    every = [(chat, start, n) for chat, start in zip(chats, starts, strict=False) for n in range(len(chat.turns))]
    by_language: dict[str, list[tuple[Chat, int, int]]] = {}
    for chat, start, n in every:
        if "answers" not in chat.gold[chat.turns[n].id] and not chat.turns[n].addressees:
            by_language.setdefault(language_of(chat.turns[n].text), []).append((chat, start, n))
    questions = [(chat, start, n) for chat, start, n in every if chat.turns[n].text and chat.is_faq(chat.turns[n].id)]
    for chat, start, n in rng.sample(questions, min(count, len(questions))):
        head = chat.turns[n]
        other, other_start, first = rng.choice(by_language[language_of(head.text)])
        later = other.turns[first : first + rng.choice([1, 1, 2, 4, _WINDOW])]
        shift = head.message.time + timedelta(minutes=15 * 80 ** rng.random()) - later[0].message.time
        moved = [
            replace(
                t,
                message=replace(
                    t.message,
                    id=f"+{t.id}",
                    time=t.message.time + shift,
                    reply_to=t.message.reply_to and f"+{t.message.reply_to}",
                ),
            )
            for t in later
        ]
        places = {head.id: start + n} | {turn.id: other_start + first + k for k, turn in enumerate(moved)}
        example = _example(Scene((head, *moved), 0), places, roles_of(chat.gold[head.id], head.text))
        example.weights[1:, Bearing.ANSWERS] = other is not chat
        yield example


def role_loss(logits: Tensor, roles: Sequence[tuple[Role, ...]]) -> Tensor:
    """For each row, minus the log of the probability that goes to its possible roles together."""
    return choice_loss(logits[:, : len(Role)], torch.tensor([[role in row for role in Role] for row in roles]))


def choice_loss(logits: Tensor, right: Tensor) -> Tensor:
    return logits.logsumexp(dim=1) - logits.masked_fill(~right, -1e4).logsumexp(dim=1)


def scene_loss(network: SceneNetwork, examples: Sequence[Example], rows: Tensor, row_of: Mapping[int, int]) -> Tensor:
    """The sum over the examples. A turn that has no row is left out of its scene."""
    count, longest = len(examples), max(len(example.places) for example in examples)
    picked = np.full((count, longest), -1)
    turns = np.zeros((count, longest, TURN_FEATURES), np.float32)
    pairs = np.zeros((count, longest, longest, PAIR_FEATURES), np.float32)
    labels = np.zeros((2, count, longest, len(Bearing)), np.float32)
    for n, example in enumerate(examples):
        size = len(example.places)
        picked[n, :size] = [row_of.get(place, -1) for place in example.places]
        turns[n, :size], pairs[n, :size, :size] = example.turns, example.pairs
        labels[:, n, :size] = example.bearings, example.weights
    present, focus = torch.from_numpy(picked >= 0).float(), torch.tensor([example.focus for example in examples])
    inputs = (torch.from_numpy(turns), torch.from_numpy(pairs), functional.one_hot(focus, longest).float(), present)
    logits = network(rows[torch.from_numpy(picked)], *inputs)
    loss = role_loss(logits[range(count), focus], [example.roles for example in examples]).sum()
    if logits.shape[-1] == len(Role):
        return loss
    bearings, weights = torch.from_numpy(labels)
    logits, weights = logits[..., len(Role) :], weights * present[..., None]
    loss = loss + functional.binary_cross_entropy_with_logits(logits, bearings, weights, reduction="sum")
    # The first-ranked candidate is to be an answer.
    counts, right = weights[..., Bearing.ANSWERS], (bearings * weights)[..., Bearing.ANSWERS] > 0
    ranking = choice_loss(logits[..., Bearing.ANSWERS].masked_fill(counts == 0, -1e4), right)
    total: Tensor = loss + (ranking * counts.amax(dim=1) * right.any(dim=1)).sum() / 2
    return total


def fit_on_grams(
    shape: tuple[int, int],
    passes: Sequence[Sequence[Example]],
    rows: Array,
    seed: int,
    checkpoint: Path,
    report: Report,
) -> SceneNetwork:
    """A network of this depth and with this many further outputs, over the linear model's `rows`."""
    torch.manual_seed(SEED + seed)
    rng, network, table = random.Random(SEED + seed), SceneNetwork(*shape, GRAM_ROW), torch.from_numpy(rows)
    drawn = [example for examples in passes for example in rng.sample(examples, len(examples))]

    def loss_of(batch: Sequence[Example]) -> Tensor:
        return scene_loss(network, batch, table, {place: place for one in batch for place in one.places}) / len(batch)

    batches = [drawn[n : n + _BATCH] for n in range(0, len(drawn), _BATCH)]
    tune(network, [{"params": network.parameters(), "lr": _RATE}], batches, loss_of, checkpoint, report)
    return network
