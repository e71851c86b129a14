import pytest

from core.models.base import ENCODER
from core.paper.networks import Cnn, Lstm, TwM
from core.paper.rankers import TwMScorers
from core.paper.recognizers import by_network
from core.paper.vectors import WordVectors
from core.training.corpus import Sources
from core.training.paper.networks import Thread, fit_classifier, fit_twm
from core.training.paper.train import train
from tests.core.training.evaluation.chats import write_corpus


@pytest.fixture(scope="module")
def vectors():
    return WordVectors(ENCODER)


@pytest.mark.parametrize("kind", [Cnn, Lstm])
@pytest.mark.parametrize("label", [True, False])
def test_a_classifier_learns_whichever_labels_it_is_given(kind, label, vectors):
    network = fit_classifier(kind, [("几点开门", label), ("八点半", not label)] * 32, vectors)
    assert [by_network(network, vectors)(text) > 0.5 for text in ("几点开门", "八点半")] == [label, not label]


def test_twm_learns_to_prefer_the_answer_to_an_echo(vectors):
    question, answer, echo = "物业几点上班", "八点半", "我也想知道物业几点上班"
    network = fit_twm([Thread(question, [answer], [echo])] * 96, 0.2, vectors)
    true, false = TwMScorers(network, vectors).rank(question, [answer, echo])
    assert true > false


def test_training_is_seeded_and_writes_all_three_networks(tmp_path):
    corpus, steps, written = write_corpus(tmp_path / "corpus"), [], []
    for out in (tmp_path / "first", tmp_path / "second"):
        train(Sources(tmp_path / "written", corpus), out, ENCODER, steps.append)
        written.append({path.name: path.read_bytes() for path in out.iterdir()})
    assert written[0].keys() == {Cnn.file, Lstm.file, TwM.file}
    assert written[0] == written[1]
    assert any("margin" in step for step in steps)
