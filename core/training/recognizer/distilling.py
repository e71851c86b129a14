"""Makes the reader that is served: the tuned one, pruned to a fifth of its work, and taught to give the same rows."""

import copy
import random
from collections.abc import Sequence
from itertools import chain
from pathlib import Path

import torch
from safetensors.torch import save_file
from torch import Tensor, nn
from torch.nn import functional

from core.models.layers import WIDTH
from core.models.tokens import END, START, Tokens, Vocabulary
from core.recognizer.inputs import READER_FILE, READER_HEADS_FILE, Role, Trait, reader_input, tagger_input
from core.training.corpus import Chat, Sources
from core.training.pruning import pruned
from core.training.recognizer.background import background
from core.training.recognizer.lines import labelled_lines, marked_texts
from core.training.steps import SEED, Report, of_like_length, tune
from core.training.transformer import MiniLM
from core.training.tuning import save_graph

_HEADS, _UNITS = 3, 256
_PRUNING_SAMPLE = 1500
_PASSES, _BATCH, _RATE = 3, 64, 6e-4
# For each real text, so many that are spliced from two.
_SPLICED = 0.6
# Of a spliced text's tokens, the share drawn from the whole vocabulary, most of which no training text holds.
_STRANGE = 0.12
_UNLABELLED = ("acts-cped", "threads-diaasq", "unlabelled-gitter")
_FROM_EACH_SOURCE = 10_000
_LOGITS = len(Role) + len(Trait)


def distilling_inputs(sources: Sources, chats: Sequence[Chat], vocabulary: Vocabulary) -> list[Tokens]:
    """The tuned reader labels them, so any text will do."""
    rng = random.Random(SEED)
    general = [[line.text for lines in every for line in lines] for every, _ in background(sources, rng)]
    general += [[row["text"] for row in sources.public(name)] for name in _UNLABELLED]
    texts = [turn.text for chat in chats for turn in chat.turns] + [line.text for line in labelled_lines(sources)]
    texts += chain.from_iterable(rng.sample(every, min(len(every), _FROM_EACH_SOURCE)) for every in general)
    inputs = [reader_input(vocabulary, text) for text in dict.fromkeys(filter(None, texts))]
    inputs += [tagger_input(vocabulary, marked.text)[0] for marked in marked_texts(sources, chats, rng)]
    return inputs + spliced(inputs, vocabulary, rng)


def spliced(inputs: Sequence[Tokens], vocabulary: Vocabulary, rng: random.Random) -> list[Tokens]:
    strange, made = vocabulary.chinese_and_english(), list[Tokens]()
    for _ in range(round(len(inputs) * _SPLICED)):
        first, second = rng.choices(inputs, k=2)
        tokens = [*first[1 : rng.randrange(1, len(first))], *second[rng.randrange(1, len(second)) : -1]]
        made.append([START, *(rng.choice(strange) if rng.random() < _STRANGE else token for token in tokens), END])
    return made


@torch.no_grad()
def token_states(body: MiniLM, inputs: Sequence[Tokens]) -> list[Tensor]:
    return [states.half() for n in range(0, len(inputs), _BATCH) for states in body(inputs[n : n + _BATCH])]


def distil_reader(
    body: MiniLM, heads: nn.ModuleDict, inputs: Sequence[Tokens], states: Sequence[Tensor], out: Path, report: Report
) -> None:
    """`body` and `heads` are the tuned reader's, and `states` what its body makes of the inputs."""
    rng = random.Random(SEED)
    small = pruned(body, rng.sample(inputs, min(len(inputs), _PRUNING_SAMPLE)), _HEADS, _UNITS)
    small_heads = copy.deepcopy(heads)

    def loss_of(batch: list[int]) -> Tensor:
        with torch.no_grad():
            rows, shares, tags = _outputs(heads, [states[n].float() for n in batch])
        our_rows, our_shares, our_tags = _outputs(small_heads, small([inputs[n] for n in batch]))
        return (
            _logit_loss(our_rows[:, :_LOGITS], rows[:, :_LOGITS])
            + functional.mse_loss(our_rows[:, _LOGITS:], rows[:, _LOGITS:])
            + 0.1 * functional.mse_loss(our_shares, shares)
            + 0.2 * _logit_loss(our_tags, tags)
        )

    batches = [batch for _ in range(_PASSES) for batch in _one_pass(inputs, rng)]
    network = nn.ModuleList([small, small_heads])
    tune(network, [{"params": network.parameters(), "lr": _RATE}], batches, loss_of, out / "reader-small.pt", report)
    save_graph(small, out / READER_FILE)
    save_file(small_heads.state_dict(), out / READER_HEADS_FILE)


def _one_pass(inputs: Sequence[Tokens], rng: random.Random) -> list[list[int]]:
    """A batch's texts are of like length, which attention takes in fewer steps."""
    batches = of_like_length(list(map(len, inputs)), _BATCH, 1.6, rng)
    return rng.sample(batches, len(batches))


def _outputs(heads: nn.ModuleDict, texts: Sequence[Tensor]) -> tuple[Tensor, Tensor, Tensor]:
    """Each text's row; and for each token, what it adds to that row, and its tags."""
    states, lengths = torch.cat(list(texts)), torch.tensor([len(text) for text in texts])
    sums = torch.zeros(len(texts), WIDTH).index_add(0, torch.repeat_interleave(lengths), states)
    rows = heads["row"](torch.cat([states[lengths.cumsum(0) - lengths], sums / lengths[:, None]], dim=1))
    return rows, states @ heads.get_parameter("row.weight")[:, WIDTH:].T, heads["tags"](states)


def _logit_loss(ours: Tensor, theirs: Tensor) -> Tensor:
    """An error counts for most near even odds, where it changes a decision."""
    return 0.15 * functional.mse_loss(ours, theirs) + 12 * functional.mse_loss((ours / 4).tanh(), (theirs / 4).tanh())
