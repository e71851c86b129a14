from datetime import timedelta

import pytest

from tests.adapters.listening import hurry
from tests.servers.telegram import TelegramServer


@pytest.fixture(autouse=True)
def no_pauses(monkeypatch):
    for platform in ("telegram", "wechat", "onebot"):
        hurry(monkeypatch, platform)
    monkeypatch.setattr("core.replies.speaking.WAIT", timedelta(seconds=0.1))
    monkeypatch.setattr("bot.service.outbox.COMMANDS_A_GROUP", 1000)
    monkeypatch.setattr("bot.service.tasks.FIRST_RETRY_SECONDS", 0.02)


@pytest.fixture
def telegram():
    with TelegramServer() as server:
        yield server
