"""The real ltp package, on a tiny checkpoint that learns three parses by heart. It needs the ltp extra."""

import json

import pytest
import torch
from torch.nn import functional

from core.errors import UserError
from core.models.base import ENCODER
from core.models.weights import SHIPPED
from core.paper.methods import recognizer
from core.paper.rules import Role
from core.paper.sentences import tagged
from core.paper.syntax import LtpParser
from tests.chat import turn

pytest.importorskip("ltp")

LABELS = ["HED", "SBV", "VOB", "ATT", "ADV"]
PARSES = {
    "你喜欢吃什么水果": [(2, "SBV"), (0, "HED"), (2, "VOB"), (5, "ATT"), (3, "VOB")],
    "怎么报名": [(2, "ADV"), (0, "HED")],
    "他解释为什么迟到": [(2, "SBV"), (0, "HED"), (4, "ADV"), (2, "VOB")],
}
TOKENS = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *sorted(set("".join(PARSES)))]
WIDTH = 32
CONFIG = {
    "nerual": True,  # LTP's spelling
    "vocabs": {"dep": LABELS},
    "model": {
        "_ltp_target_": "ltp_core.models.ltp_model.LTPModule",
        "backbone": {
            "_ltp_target_": "ltp_core.models.utils.load_transformers",
            "config": {
                "model_type": "electra",
                "vocab_size": len(TOKENS),
                "embedding_size": WIDTH,
                "hidden_size": WIDTH,
                "intermediate_size": WIDTH,
                "num_hidden_layers": 1,
                "num_attention_heads": 1,
            },
        },
        "processor": {"dep": {"_ltp_target_": "ltp_core.models.processor.WordsWithHead"}},
        "heads": {
            "dep": {
                "_ltp_target_": "ltp_core.models.components.graph.BiaffineClassifier",
                "input_size": WIDTH,
                "num_labels": len(LABELS),
                "arc_hidden_size": WIDTH,
                "rel_hidden_size": WIDTH,
            }
        },
    },
}


def parse_loss(model, sentence):
    ids = torch.tensor([[TOKENS.index(token) for token in ["[CLS]", *sentence, "[SEP]"]]])
    starts = torch.tensor([[sentence.index(word.text) for word in tagged(sentence)]])
    scores = model("dep", ids, torch.ones_like(ids), torch.zeros_like(ids), starts, torch.ones_like(starts).bool())
    heads = torch.tensor([head for head, _ in PARSES[sentence]])
    labels = torch.tensor([LABELS.index(label) for _, label in PARSES[sentence]])
    label_scores = scores.rel_logits[0, 1:][torch.arange(len(heads)), heads]
    return functional.cross_entropy(scores.arc_logits[0, 1:], heads) + functional.cross_entropy(label_scores, labels)


@pytest.fixture(scope="module")
def checkpoint(tmp_path_factory):
    from ltp_core.models.utils import instantiate

    torch.manual_seed(0)
    model = instantiate(CONFIG["model"]).eval()
    optimizer = torch.optim.Adam(model.parameters(), lr=0.01)
    for _ in range(60):
        optimizer.zero_grad()
        sum(parse_loss(model, sentence) for sentence in PARSES).backward()
        optimizer.step()
    folder = tmp_path_factory.mktemp("ltp")
    torch.save(model.state_dict(), folder / "pytorch_model.bin")
    (folder / "config.json").write_text(json.dumps(CONFIG), "utf-8")
    (folder / "vocab.txt").write_text("\n".join(TOKENS), "utf-8")
    return str(folder)


def test_roles_come_from_the_parse(checkpoint):
    assert LtpParser(checkpoint)(tagged("你喜欢吃什么水果")) == [
        {Role("SBV", "HED")},
        {Role("HED")},
        {Role("VOB", "HED")},
        {Role("ATT", "VOB")},
        {Role("VOB", "VOB")},
    ]


def test_only_the_parse_shows_an_embedded_question(checkpoint):
    def found(model):
        rbqr = recognizer("rbqr", ENCODER, SHIPPED, model)
        return [rbqr.recognize(turn(text), []).is_question for text in PARSES]

    assert found(checkpoint) == [True, True, False]
    assert found("") == [True, True, True]


def test_odd_characters_do_not_shift_the_parse(checkpoint):
    assert (
        recognizer("rbqr", ENCODER, SHIPPED, checkpoint).recognize(turn("怎么\u200b报名\ufe0f🙏[捂脸]"), []).is_question
    )


def test_loading_prints_nothing(checkpoint, capsys):
    LtpParser(checkpoint)
    assert capsys.readouterr().out == ""


def test_a_damaged_model_is_one_clear_error(tmp_path):
    (tmp_path / "config.json").write_text("{}", "utf-8")
    with pytest.raises(UserError, match="Could not load the LTP model"):
        LtpParser(str(tmp_path))
