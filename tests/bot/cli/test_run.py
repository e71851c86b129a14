import json
from datetime import timedelta

import httpx

from benchmarks.soak import soak
from bot.clock import local_now
from tests.adapters.history import files
from tests.chat import HOURS, HOURS_ANSWER, HOURS_REWORDED
from tests.process import bot_process, groupfaq
from tests.servers.far_end import wait_until
from tests.servers.llm import LlmServer
from tests.servers.telegram import TelegramServer


def test_it_learns_an_answer_and_gives_it_to_a_third_member_of_that_group_only():
    with TelegramServer() as telegram, bot_process(**telegram.environment()) as bot:
        telegram.say(HOURS, "小周")
        telegram.say(HOURS_ANSWER, "老李")
        for _ in range(10):
            telegram.say("哈哈", "阿猫")
        telegram.say(HOURS_REWORDED, "小吴", group=telegram.other_group)
        asked = telegram.say(HOURS_REWORDED, "小吴")
        reply = telegram.wait_for(HOURS_ANSWER)
        assert httpx.get(f"{bot.address}/health", trust_env=False).json()["platforms"] == {"telegram": "connected"}

        second = groupfaq("run", **telegram.environment())
        assert (second.returncode, "Another `groupfaq run`" in second.stderr) == (1, True)

        bot.process.terminate()
        assert bot.process.wait(60) == 0
    assert (reply.chat, reply.reply_to) == (telegram.group, asked)
    assert telegram.sent_with(HOURS_ANSWER) == [reply]
    assert not [private for private in (telegram.token, "物业", "Traceback") if private in bot.log]


def test_an_export_imported_beside_the_running_bot_is_answered_from_and_survives_a_restore(tmp_path, monkeypatch):
    to_yesterday = local_now() - files.START - timedelta(days=1)
    monkeypatch.setattr(files, "ROWS", [(1000 + n, time + to_yesterday, *rest) for n, time, *rest in files.ROWS])
    export = files.write(tmp_path, json.dumps(files.telegram_chat()))
    with TelegramServer() as telegram, bot_process(**telegram.environment()):
        telegram.say("/faq")
        telegram.wait_for("still empty")
        assert groupfaq("import", export).returncode == 0
        telegram.say(HOURS_REWORDED, "小吴")
        assert wait_until(lambda: telegram.sent_with("八点半", telegram.group))
        (tmp_path / "restored").mkdir()
        assert groupfaq("backup", tmp_path / "restored" / "groupfaq.db").returncode == 0
    assert "八点半" in groupfaq("export", GROUPFAQ_DATA_DIR=str(tmp_path / "restored")).stdout


def test_a_wrong_token_gets_one_line():
    with TelegramServer() as telegram:
        environment = telegram.environment() | {"GROUPFAQ_TELEGRAM__TOKEN": "1:wrong", "GROUPFAQ_WEB__PORT": "0"}
        run = groupfaq("run", **environment)
    assert run.returncode == 1
    assert run.stderr.splitlines()[-1].startswith("Telegram rejected telegram.token")
    assert not [text for text in ("Traceback", "1:wrong") if text in run.stderr]


def test_kills_under_traffic_change_nothing(tmp_path):
    result = soak(tmp_path, kills=10, seed=1)
    assert result.faults == []
    assert result.entries > 0


def test_a_running_bot_follows_share_and_names_its_llm():
    with TelegramServer() as telegram, LlmServer() as llm:
        settings = telegram.environment() | {"GROUPFAQ_LLM__BASE_URL": llm.base_url, "GROUPFAQ_LLM__MODEL": "tiny"}
        telegram.make_admin("群主")
        telegram.make_admin("二期群主", telegram.other_group)
        with bot_process(**settings) as bot:
            telegram.say(f"/收录 {HOURS} | {HOURS_ANSWER}", "群主")
            telegram.say("哈哈", "小吴", group=telegram.other_group)
            wait_until(lambda: len(telegram.sent_with("tiny, 127.0.0.1")) == 2)
            assert groupfaq("share", "--from", telegram.group, "--to", telegram.other_group).returncode == 0
            telegram.say(HOURS_REWORDED, "小吴", group=telegram.other_group)
            assert "群主" not in telegram.wait_for(HOURS_ANSWER, telegram.other_group).text
            telegram.say_privately(HOURS, "二期群主")
            found = telegram.wait_for(HOURS_ANSWER, telegram.member_id("二期群主"))
            assert "callback_data" not in repr(found.raw)
        assert llm.requests == [] and "Traceback" not in bot.log
