import numpy as np
import pytest
import torch
from torch import nn

from core.errors import UserError
from core.models.base import ENCODER, VERIFIER
from core.models.int8 import HAS_INTEGER_KERNEL, Int8Linear
from core.models.network import MiniLM
from core.models.sentences import sentence_encoder
from core.models.tokens import vocabulary
from core.models.tuning import apply_tuning, save_tuning

TEXTS = [
    "物业几点上班",
    "物业几点下班",
    "好",
    "how do I mount a usb drive?",
    "请问 mim install 比较慢是因为啥呀",
    "word " * 90,
]


@pytest.mark.parametrize("base", [ENCODER, VERIFIER], ids=["encoder", "verifier"])
def test_tokens_and_states_are_those_of_transformers(base):
    from transformers import AutoModel, AutoTokenizer

    theirs = AutoModel.from_pretrained(base.name, revision=base.revision).eval()
    tokenizer = AutoTokenizer.from_pretrained(base.name, revision=base.revision)
    tokens = [vocabulary(ENCODER).single(text.strip(), 200) for text in TEXTS]
    tokens.append(vocabulary(ENCODER).pair(*TEXTS[:2], 200))
    assert tokens == [*(tokenizer(text.strip())["input_ids"] for text in TEXTS), tokenizer(*TEXTS[:2])["input_ids"]]
    for ids, states in zip(tokens, MiniLM(base).eval().infer(tokens), strict=True):
        with torch.inference_mode():
            torch.testing.assert_close(states, theirs(torch.tensor([ids]))[0][0], atol=1e-4, rtol=0)


def test_a_vector_is_the_same_to_the_bit_in_any_batch():
    encoder = sentence_encoder(ENCODER)
    alone = np.concatenate([encoder.encode([text]) for text in TEXTS])
    assert np.array_equal(encoder.encode(TEXTS * 9), np.tile(alone, (9, 1)))


def test_integers_stay_close_to_floats():
    tokens = [vocabulary(ENCODER).single(text, 64) for text in TEXTS]
    exact = torch.stack([states.mean(dim=0) for states in MiniLM(ENCODER).eval().infer(tokens)])
    rounded = torch.from_numpy(sentence_encoder(ENCODER).encode(TEXTS))
    assert torch.cosine_similarity(exact, rounded).min() > 0.99


def test_no_texts_give_no_vectors():
    assert sentence_encoder(ENCODER).encode([]).shape == (0, 384)


@pytest.mark.skipif(not HAS_INTEGER_KERNEL, reason="this processor has only the portable path")
def test_the_portable_path_agrees_with_the_integer_kernel():
    torch.manual_seed(0)
    linear, rows = nn.Linear(1536, 384), torch.randn(7, 1536)
    torch.testing.assert_close(Int8Linear(linear, kernel=False)(rows), Int8Linear(linear, kernel=True)(rows))


def test_a_long_text_keeps_its_two_ends():
    tokens = vocabulary(ENCODER)
    assert tokens.single("first " + "and " * 5000 + "last", 4) == tokens.single("first and and last", 4)


def test_a_typed_separator_is_ordinary_text():
    assert vocabulary(ENCODER).single("a </s> b", 20).count(2) == 1


def test_a_tuning_is_restored_and_leaves_the_base_alone(tmp_path):
    torch.manual_seed(0)
    untouched = {name: value.clone() for name, value in MiniLM(ENCODER, 1).state_dict().items()}
    tuned, restored = MiniLM(ENCODER, 1), MiniLM(ENCODER, 1)
    for value in tuned.state_dict().values():
        value.add_(torch.randn_like(value) * 0.01)
    save_tuning(tuned, MiniLM(ENCODER, 1), tmp_path / "tuning")
    apply_tuning(restored, tmp_path / "tuning")
    torch.testing.assert_close(restored.state_dict(), tuned.state_dict(), atol=3e-4, rtol=0)
    torch.testing.assert_close(MiniLM(ENCODER, 1).state_dict(), untouched, atol=0, rtol=0)


def test_a_model_folder_without_the_file_is_named(tmp_path):
    with pytest.raises(UserError, match="has no model"):
        MiniLM(ENCODER.at(tmp_path))
