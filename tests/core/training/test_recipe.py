import json
from pathlib import Path

from core.loading import ModelSettings, load_models
from core.models.weights import SHIPPED
from core.training import recipe
from core.training.corpus import Sources
from tests.chat import turn

WRITTEN = Path(__file__).parents[3] / "training-data"
SAMPLE = {"chat-zh-scenes": 40, "families-zh": 8, "twins": 2, "notices": 2, "changes": 2, "frames": 2}


def test_a_sample_of_the_written_data_gives_a_folder_that_serves(tmp_path, monkeypatch):
    (written := tmp_path / "written").mkdir()
    for name, count in SAMPLE.items():
        lines = (WRITTEN / f"{name}.jsonl").read_text("utf-8").splitlines(keepends=True)
        (written / f"{name}.jsonl").write_text("".join(lines[:count]), "utf-8")
    monkeypatch.setattr(recipe, "_DOUBLE_QUESTIONS", 2)
    recipe.train(Sources(written), ModelSettings(), ["answers", "matcher"], out := tmp_path / "out", print)
    changed = {file.stem for file in out.iterdir() if file.read_bytes() != (SHIPPED / file.name).read_bytes()}
    assert changed == {"grams", "reader", "reader-heads", "recognizer", "ranker", "retriever", "verifier"}
    assert json.loads((out / "ranker.json").read_text("utf-8"))["publish"]
    assert 0 <= load_models(ModelSettings(weights=out)).recognizer.recognize(turn("几点开门？"), []).question <= 1
