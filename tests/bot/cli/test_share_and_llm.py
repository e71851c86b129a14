from dataclasses import replace

from tests.adapters.history.files import as_lines, write
from tests.chat import HOURS, HOURS_ANSWER, HOURS_REWORDED, PHONE, PHONE_ANSWER
from tests.data_dir import log_of
from tests.servers.llm import LlmServer


def test_share_ask_and_off(cli, tmp_path):
    for group, question, answer in (("a", HOURS, HOURS_ANSWER), ("b", PHONE, PHONE_ANSWER)):
        cli("import", write(tmp_path, as_lines([{"group": group, "question": question, "answer": answer}])))
    assert "no group 'c'" in cli("share", "--from", "c", "--to", "b", fails=True)
    assert "b is now also answered from the FAQ of a (1 entry)" in cli("share", "--from", "a", "--to", "b")
    assert "already" in cli("share", "--from", "a", "--to", "b")
    assert "b is also answered from a" in cli("groups")
    found = cli("ask", "--group", "b", HOURS_REWORDED)
    assert HOURS_ANSWER in found and "from a shared FAQ" in found and "would reply" in found
    assert HOURS_ANSWER not in cli("export", "--group", "b")
    assert "no longer" in cli("share", "--from", "a", "--to", "b", "--off")
    assert HOURS_ANSWER not in cli("ask", "--group", "b", HOURS_REWORDED)


def test_the_settings_reach_doctor_and_import(cli, tmp_path, monkeypatch, models, chat):
    monkeypatch.setattr(models.ranker, "_thresholds", replace(models.ranker._thresholds, publish=1.1))
    chat.teach()
    with LlmServer() as llm:
        monkeypatch.setenv("GROUPFAQ_LLM__MODEL", "tiny")
        monkeypatch.setenv("GROUPFAQ_LLM__BASE_URL", llm.base_url.removesuffix("/v1"))
        assert "ends in /v1" in cli("doctor", fails=True)
        monkeypatch.setenv("GROUPFAQ_LLM__BASE_URL", llm.base_url)
        assert "misses the answer" in cli("doctor", fails=True)
        cli("import", write(tmp_path, log_of(chat.events)))
        assert HOURS_ANSWER in cli("export")
        llm.chooses(2)
        assert "✓ llm: tiny, 127.0.0.1 answers" in cli("doctor")
