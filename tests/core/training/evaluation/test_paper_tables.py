import pytest

from core.training.evaluation.paper_tables import print_tables
from tests.core.training.evaluation.chats import write_corpus


def test_the_tables_of_a_small_corpus(tmp_path, capsys):
    print_tables(write_corpus(tmp_path / "corpus"), tmp_path / "scratch")
    lines = capsys.readouterr().out.splitlines()
    assert "| lines-dbqa | `rbqr` | 0.918 / 0.900 / 0.909 | 0.750 / 0.750 / 0.750 |" in lines
    assert "| chat-zh, 3 questions | 66.7% | 66.7% | 100.0% | 100.0% | 0.0% |" in lines
    assert "| `next` |  | 0.667 | 0.667 |" in lines
    assert sum("`default`" in line for line in lines) == 4
    assert {folder.name for folder in (tmp_path / "scratch").iterdir()} == {"lines-webqa", "lines-dbqa"}


def test_a_missing_set_is_named(tmp_path):
    with pytest.raises(SystemExit, match=r"chat-zh\.jsonl"):
        print_tables(tmp_path, tmp_path)
