import os

import pytest
from hypothesis import settings

from core.loading import ModelSettings, load_models
from tests.chat import Chat

settings.register_profile("seeded", derandomize=True, database=None, deadline=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def models():
    return load_models(ModelSettings())


@pytest.fixture(autouse=True)
def own_settings(monkeypatch, tmp_path):
    """No test reads the developer's settings or data, or can reach a real platform."""
    for name in list(os.environ):
        if name.upper().startswith("GROUPFAQ_"):
            monkeypatch.delenv(name)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("GROUPFAQ_DATA_DIR", str(tmp_path / "data"))
    monkeypatch.setenv("GROUPFAQ_TELEGRAM__BASE_URL", "http://127.0.0.1:1/bot")


@pytest.fixture
def chat(models):
    return Chat(models)
