import pytest

from adapters.telegram import TelegramAdapter
from tests.adapters.listening import hurry, listening
from tests.servers.telegram import TelegramServer


@pytest.fixture
def telegram(monkeypatch):
    hurry(monkeypatch, "telegram")
    with TelegramServer() as server:
        yield server


@pytest.fixture
def adapter(telegram):
    return TelegramAdapter(telegram.settings(), {"en": [("faq", "Search")], "zh": [("faq", "搜索")]})


@pytest.fixture
async def heard(adapter):
    async with listening(adapter) as heard:
        yield heard
