from types import SimpleNamespace

import pytest

from adapters.onebot import adapter as onebot
from adapters.pacing import Allowance, Rate
from adapters.telegram import adapter as telegram
from adapters.wechat import adapter as wechat
from bot.rates import RateLimit


@pytest.mark.parametrize("platform", [telegram, onebot, wechat], ids=lambda module: module.__name__)
@pytest.mark.parametrize("name", ["CHAT_RATES", "ACCOUNT_RATES"])
def test_no_window_holds_more_sends_than_the_platform_allows(platform, name, monkeypatch):
    rates, now, sent = getattr(platform, name), [1000.0], []
    monkeypatch.setattr("adapters.pacing.time", SimpleNamespace(monotonic=lambda: now[0]))
    allowance = Allowance(rates)
    for _ in range(100):
        while seconds := allowance.take():
            now[0] += seconds
        sent.append(now[0])
    for times, seconds in rates:
        gaps = [later - earlier for earlier, later in zip(sent, sent[times:], strict=False)]
        assert min(gaps) == pytest.approx(seconds, abs=0.01)


def test_each_key_has_its_own_limit():
    limit = RateLimit(*Rate(2, 60))
    assert [limit.allows(key) for key in "aaab"] == [True, True, False, True]
