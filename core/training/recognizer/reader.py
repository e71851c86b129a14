"""Tunes the reader together with a recognizer and a ranker on top, so that its vectors hold what they need."""

import copy
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

from core.chat.text import HAN
from core.models.base import BaseModel
from core.models.layers import WIDTH
from core.models.tokens import vocabulary
from core.ranker.outputs import Bearing
from core.recognizer.inputs import DEPTH, Role, Tag, Trait, reader_input, tagger_input
from core.training.corpus import Chat, Sources
from core.training.recognizer.background import background
from core.training.recognizer.lines import QUESTIONS, Line, Marked, chat_lines, labelled_lines, marked_texts
from core.training.scene_network import ROW, SceneNetwork, wants_and_offers
from core.training.scenes import Example, choice_loss, role_loss, scene_loss, turn_examples, window_examples
from core.training.steps import SEED, Report, tune
from core.training.transformer import MiniLM

_STRETCH = 28
_TURNS_A_BATCH = 48
_HEAD_RATE = 1e-3
_DROPOUT = 0.1
_FIT_SCALE, _FIT_WEIGHT = 10.0, 0.4
# Many members type no final punctuation.
_UNPUNCTUATED = 0.2


@dataclass(frozen=True)
class _Stage:
    """The shares are of the long chats and of the background, in one pass. Short scenes and lines come whole."""

    passes: int
    rate: float
    chinese_share: float
    english_share: float
    background_share: float


# There is twice as much English chat as Chinese. The second stage dwells on the rare kinds that the scenes hold.
_STAGES = _Stage(3, 1.6e-4, 1, 0.7, 1), _Stage(3, 1.2e-4, 0.75, 0.45, 0.45)


class ReaderNetwork(nn.Module):
    def __init__(self, base: BaseModel) -> None:
        super().__init__()
        self.vocabulary = vocabulary(base)
        self.body = MiniLM(base, DEPTH, dropout=_DROPOUT)
        self.heads = nn.ModuleDict({"row": nn.Linear(2 * WIDTH, ROW), "tags": nn.Linear(WIDTH, len(Tag))})
        self.recognizer, self.ranker = SceneNetwork(1, 0), SceneNetwork(2, len(Bearing))

    def rows(self, texts: Sequence[str]) -> Tensor:
        """Zeros for an empty text."""
        states = self.body([reader_input(self.vocabulary, text) for text in texts])
        rows: Tensor = self.heads["row"](torch.stack([torch.cat([text[0], text.mean(dim=0)]) for text in states]))
        return rows * torch.tensor([bool(text) for text in texts])[:, None]


@dataclass(frozen=True)
class _Batch:
    places: list[int]
    lines: list[Line]
    marked: list[Marked]


def train_reader(sources: Sources, chats: Sequence[Chat], base: BaseModel, out: Path, report: Report) -> ReaderNetwork:
    torch.manual_seed(SEED)
    rng, network = random.Random(SEED), ReaderNetwork(base)
    lines: list[Line] = []
    turns: dict[int, Example] = {}
    windows: dict[int, Example] = {}
    for chat in chats:
        heads = [n for n, turn in enumerate(chat.turns) if "question" in chat.gold[turn.id]]
        turns |= {example.places[example.focus]: example for example in turn_examples(chat, len(lines))}
        windows |= {example.places[example.focus]: example for example in window_examples(chat, len(lines), heads)}
        lines += chat_lines(chat)
    general, labelled = background(sources, rng), [[line] for line in labelled_lines(sources)]

    def loss_of(batch: _Batch) -> Tensor:
        rows = network.rows([line.text for line in batch.lines])
        row_of = {place: n for n, place in enumerate(batch.places)}
        loss = _line_loss(rows, batch.lines) + _tag_loss(network, batch.marked)
        for part, examples in ((network.recognizer, turns), (network.ranker, windows)):
            if picked := [examples[place] for place in batch.places if place in examples]:
                loss = loss + scene_loss(part, picked, rows, row_of) / 2
        return loss / _TURNS_A_BATCH

    heads_and_networks = [value for name, value in network.named_parameters() if not name.startswith("body")]
    ends = []
    for number, stage in enumerate(_STAGES, 1):
        batches: list[_Batch] = []
        for _ in range(stage.passes):
            drawn = (rng.sample(every, min(round(n * stage.background_share), len(every))) for every, n in general)
            single, marked = [*labelled, *chain.from_iterable(drawn)], list(marked_texts(sources, chats, rng))
            batches += _one_pass(_stretches(chats, stage, rng), lines, single, marked, rng)
        rates = [
            {"params": network.body.parameters(), "lr": stage.rate},
            {"params": heads_and_networks, "lr": _HEAD_RATE},
        ]
        tune(network, rates, batches, loss_of, out / f"reader-{number}.pt", report)
        ends.append(copy.deepcopy(network.state_dict()))
    # The second stage alone fits the written chats too closely, and does worse on real ones.
    network.load_state_dict({name: torch.stack([end[name] for end in ends]).mean(dim=0) for name in ends[0]})
    return network


def _stretches(chats: Sequence[Chat], stage: _Stage, rng: random.Random) -> list[range]:
    """As places among all the training turns."""
    stretches, start = [], 0
    for chat in chats:
        end, is_long = start + len(chat.turns), len(chat.turns) > _STRETCH
        is_chinese = HAN.search("".join(turn.text for turn in chat.turns[:_STRETCH]))
        share = (stage.chinese_share if is_chinese else stage.english_share) if is_long else 1
        for first in range(start - rng.randrange(_STRETCH) * is_long, end, _STRETCH):
            if rng.random() < share:
                stretches.append(range(max(first, start), min(first + _STRETCH, end)))
        start = end
    return stretches


def _one_pass(
    stretches: list[range], lines: Sequence[Line], single: list[list[Line]], marked: list[Marked], rng: random.Random
) -> Iterator[_Batch]:
    """Each batch has a few stretches of chat, and its share of the single lines and the marked texts."""
    for items in (stretches, single, marked):
        rng.shuffle(items)
    runs: list[list[int]] = [[]]
    for stretch in stretches:
        if len(runs[-1]) >= _TURNS_A_BATCH:
            runs.append([])
        runs[-1] += stretch
    for n, places in enumerate(runs):
        chosen = [*(lines[place] for place in places), *(line for some in single[n :: len(runs)] for line in some)]
        yield _Batch(places, [_varied(line, rng) for line in chosen], marked[n :: len(runs)])


def _varied(line: Line, rng: random.Random) -> Line:
    """A short question may be one by its mark alone, so it keeps it."""
    if len(line.text) > 12 and Role.OTHER_QUESTION not in line.roles and rng.random() < _UNPUNCTUATED:
        return replace(line, text=line.text.rstrip("?？。. ") or line.text)
    return line


def _line_loss(rows: Tensor, lines: Sequence[Line]) -> Tensor:
    weights = torch.tensor([line.weight * bool(line.text) for line in lines])
    loss = (role_loss(rows, [line.roles for line in lines]) * weights).sum() * 0.7
    traits, counts = torch.tensor([line.traits for line in lines]).unbind(dim=-1)
    logits = rows[:, len(Role) : len(Role) + len(Trait)]
    loss += functional.binary_cross_entropy_with_logits(logits, traits, counts * (1 + 2 * traits), reduction="sum")
    # Which line of the batch answers which.
    asks = torch.tensor([line.roles[0] in QUESTIONS for line in lines])
    pairs = torch.tensor([[bool(a.thread and b.text) and a.thread == b.thread for b in lines] for a in lines])
    answered = (pairs & asks[:, None] & ~asks).any(dim=1)
    wants, offers = wants_and_offers(rows)
    fits = wants[answered] @ offers[~asks].T * _FIT_SCALE
    return loss + _FIT_WEIGHT * choice_loss(fits, pairs[answered][:, ~asks]).sum()


def _tag_loss(network: ReaderNetwork, marked: Sequence[Marked]) -> Tensor:
    loss = torch.zeros(())
    inputs = [tagger_input(network.vocabulary, one.text) for one in marked]
    every = network.body([tokens for tokens, _ in inputs]) if marked else []
    for one, (_, places), states in zip(marked, inputs, every, strict=True):
        logits = network.heads["tags"](states[1:-1])
        for tag, spans in one.spans.items():
            inside = torch.tensor([float(any(a < end <= b for a, b in spans)) for _, end in places])
            loss = loss + 4 * functional.binary_cross_entropy_with_logits(logits[:, tag], inside)
    return loss
