import pytest

from core.errors import UserError
from core.loading import ModelSettings, load_matcher, load_ranker, load_recognizer
from core.models.weights import SHIPPED


@pytest.mark.parametrize("load", [load_recognizer, load_ranker, load_matcher])
def test_missing_weights_are_named(tmp_path, load):
    with pytest.raises(UserError, match="groupfaq train"):
        load(ModelSettings(weights=tmp_path))


def test_the_shipped_weights_are_small_and_no_pickles():
    files = [file for file in SHIPPED.iterdir() if file.is_file() and file.suffix != ".py"]
    assert {file.suffix for file in files} == {".npz", ".safetensors"}
    assert sum(file.stat().st_size for file in files) < 60_000_000


def test_a_score_does_not_depend_on_its_batch_mates(models):
    texts = ["物业几点上班", "how do I reset my password?", "哈哈", "a long line " * 30]
    assert models.recognizer.read(texts) == [models.recognizer.read([text])[0] for text in texts]
    alone = [models.matcher.keys([text])[0].vector.tobytes() for text in texts]
    assert [key.vector.tobytes() for key in models.matcher.keys(texts)] == alone
