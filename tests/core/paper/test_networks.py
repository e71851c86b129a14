import pytest
import torch

from core.errors import UserError
from core.models.layers import WIDTH
from core.paper.networks import Cnn, Lstm, TwM, margin_loss

KINDS = [Cnn, Lstm, TwM]


@pytest.fixture
def texts():
    torch.manual_seed(0)
    return [torch.randn(length, WIDTH) for length in (1, 17, 4)]


def test_the_sizes_of_the_paper():
    assert Cnn().convolve.weight.shape == (256, 128, 10)
    assert (Lstm().cell.input_size, Lstm().cell.hidden_size) == (128, 64)
    assert TwM().lstm.bidirectional


@pytest.mark.parametrize("kind", KINDS)
def test_padding_changes_nothing(kind, texts):
    network = kind().eval()
    torch.testing.assert_close(network(texts), torch.cat([network([text]) for text in texts]))


def test_the_lstm_drops_out_only_in_training(texts):
    network = Lstm()
    assert not torch.equal(network(texts), network(texts))
    assert torch.equal(network.eval()(texts), network(texts))


def test_the_twins_share_their_weights(texts):
    network = TwM()
    first, second, _ = texts
    same, other = network.requires_grad_(False).d_scores(first, [first, second])
    assert same == pytest.approx(1)
    assert 0 <= other < 0.99
    assert network.d_scores(second, [first]) == [other]


def test_equation_two():
    loss = margin_loss(torch.tensor([0.9, 0.6, 0.3]), torch.tensor([0.5, 0.5, 0.5]), margin=0.2)
    assert loss.tolist() == pytest.approx([0, 0.1, 0.4])


@pytest.mark.parametrize("kind", KINDS)
def test_saved_weights_load_again(kind, texts, tmp_path):
    network = kind().eval()
    network.save(tmp_path)
    torch.testing.assert_close(kind.load(tmp_path)(texts), network(texts), atol=2e-3, rtol=0)


def test_missing_damaged_or_foreign_weights_are_named(tmp_path):
    Lstm().save(tmp_path)
    with pytest.raises(UserError, match=Cnn.file):
        Cnn.load(tmp_path)
    for content in (b"rubbish", (tmp_path / Lstm.file).read_bytes()):
        (tmp_path / Cnn.file).write_bytes(content)
        with pytest.raises(UserError, match=Cnn.file):
            Cnn.load(tmp_path)
