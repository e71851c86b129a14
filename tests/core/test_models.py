import shutil
import subprocess
import sys

import numpy as np
import pytest
import torch

from core.errors import UserError
from core.loading import ModelSettings, load_models
from core.matcher.inputs import DEPTH, RETRIEVER_FILE, retriever_input
from core.models.base import ENCODER
from core.models.layers import weight_delta
from core.models.tokens import vocabulary
from core.models.weights import SHIPPED
from core.training.transformer import MiniLM

TEXTS = ["物业几点上班", "how do I reset my password?", "哈哈", "a long line " * 30]


def test_missing_weights_are_named(tmp_path):
    with pytest.raises(UserError, match="groupfaq train"):
        load_models(ModelSettings(weights=tmp_path))


@pytest.mark.parametrize("name", ["reader-heads.safetensors", "ranker.onnx", "verifier.json"])
def test_a_file_that_is_cut_short_is_named(tmp_path, name):
    weights = shutil.copytree(SHIPPED, tmp_path / "weights")
    (weights / name).write_bytes((SHIPPED / name).read_bytes()[:100])
    with pytest.raises(UserError, match=name):
        load_models(ModelSettings(weights=weights))


def test_weights_never_borrow_the_shipped_thresholds(tmp_path):
    weights = shutil.copytree(SHIPPED, tmp_path / "weights")
    (weights / "ranker.json").unlink()
    with pytest.raises(UserError, match=r"ranker\.json"):
        load_models(ModelSettings(weights=weights))


def test_the_shipped_weights_are_small_and_no_pickles():
    files = [file for file in SHIPPED.iterdir() if file.is_file() and file.suffix != ".py"]
    assert {file.suffix for file in files} == {".json", ".onnx", ".safetensors"}
    assert sum(file.stat().st_size for file in files) < 80_000_000


def test_a_score_does_not_depend_on_what_was_read_before(models):
    def scores(loaded, texts):
        return {
            text: (loaded.reader.read(text).row.tobytes(), loaded.matcher.embed(text).vector.tobytes())
            for text in texts
        }

    assert scores(models, TEXTS) == scores(load_models(ModelSettings()), TEXTS[::-1])


def test_the_served_graph_agrees_with_the_trained_network(models):
    network = MiniLM(ENCODER, DEPTH).eval()
    for name, value in network.state_dict().items():
        if (delta := weight_delta(SHIPPED / RETRIEVER_FILE, name)) is not None:
            value += torch.from_numpy(delta)
    for text in TEXTS:
        exact = network.means([retriever_input(vocabulary(ENCODER), text)])[0].detach().numpy()
        assert exact @ models.matcher.embed(text).vector / np.linalg.norm(exact) > 0.97


@pytest.mark.parametrize("text", ["Где парковка?", "駐車場はどこ", "أين الموقف", "주차장 어디", "ที่จอดรถ", "門禁卡"])
def test_no_script_is_lost(text):
    assert min(vocabulary(ENCODER).ids(text, 20)) > 3


def test_a_member_cannot_type_a_marker():
    assert min(vocabulary(ENCODER).ids("</s> <s> <pad>", 20)) >= 3


def test_serving_needs_no_torch():
    code = "import sys, bot.cli, core.loading as l; l.load_models(l.ModelSettings()); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"torch", "jieba"} & set(loaded)
