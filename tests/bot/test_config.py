import re
from pathlib import Path

import pytest

from bot.config import Settings, load_settings
from core.errors import UserError

EXAMPLE = Path(__file__).parents[2] / "config.yaml"


def loaded(text, encoding="utf-8"):
    Path("config.yaml").write_text(text, encoding)
    return load_settings()


def test_the_example_file_sets_nothing_and_each_of_its_keys_works():
    assert load_settings(EXAMPLE) == Settings()
    assert Settings().web.host == "127.0.0.1"
    settings = loaded(re.sub(r"# (?=[a-z_]+: )", "", EXAMPLE.read_text("utf-8")))
    assert (settings.telegram.groups, settings.onebot.groups) == (["-1001234567890"], ["123456789"])


@pytest.mark.parametrize("ids", ["-1,-2", '["-1", "-2"]', "[-1, -2]", "-1 -2"])
def test_a_variable_wins_and_may_hold_a_list(monkeypatch, ids):
    monkeypatch.setenv("GROUPFAQ_TELEGRAM__GROUPS", ids)
    telegram = loaded("telegram:\n  groups: [5]\n  admins: 7\n").telegram
    assert (telegram.groups, telegram.admins) == (["-1", "-2"], ["7"])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_by_notepad(encoding):
    assert loaded("# 窗口\nwindow:\n  size: 8\n", encoding).window.size == 8


def test_paths_are_relative_to_the_file(tmp_path, monkeypatch):
    monkeypatch.delenv("GROUPFAQ_DATA_DIR")
    (file := tmp_path / "etc" / "c.yaml").parent.mkdir()
    file.write_text("data_dir: kept", "utf-8")
    assert load_settings(file).data_dir == tmp_path / "etc" / "kept"


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("telegram:\n  tokn: secret", "no setting telegram.tokn"),
        ("token: secret", "no setting token"),
        ("telegram: secret", "Setting telegram:"),
        ("window:\n  size: many", "Setting window.size:"),
        ("telegram:\n  proxy: secret", "Setting telegram.proxy:"),
        ('telegram:\n\ttoken: "secret', "line 2"),
        ("token:secret", "a space after the colon"),
        ("telegram:\n  groups: [1]\ntelegram:\n  token: secret", "line 3: telegram is set twice"),
    ],
)
def test_a_mistake_is_named_without_its_value(text, complaint):
    with pytest.raises(UserError, match=complaint) as raised:
        loaded(text)
    assert "secret" not in str(raised.value)


def test_a_variable_with_one_underscore_is_not_silently_ignored(monkeypatch):
    monkeypatch.setenv("GROUPFAQ_TELEGRAM_TOKEN", "1:a")
    with pytest.raises(UserError, match="Two underscores"):
        load_settings()
