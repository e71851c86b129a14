import errno
import io
import json
import sqlite3
import subprocess
import sys
from contextlib import closing
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

import pytest

from bot.cli import main
from bot.cli.demo import CHAT
from tests.adapters.history.files import LAYOUTS, as_lines, write
from tests.chat import HOURS, HOURS_ANSWER, HOURS_REWORDED, PHONE, PHONE_ANSWER
from tests.data_dir import files_with, log_of
from tests.servers.llm import LlmServer
from tests.servers.telegram import TelegramServer


@pytest.fixture
def cli(monkeypatch, capsys, models):
    monkeypatch.setattr("bot.cli.terminal.load_models", lambda _: models)

    def run(*arguments, fails=False, err=False):
        monkeypatch.setattr(sys, "argv", ["groupfaq", *map(str, arguments)])
        with pytest.raises(SystemExit) as ended:
            main()
        output = capsys.readouterr()
        assert bool(ended.value.code) == fails, output
        return output.out + output.err if fails or err else output.out

    return run


def pairs(jsonl):
    return [(line["question"], line["wordings"], line["answer"]) for line in map(json.loads, jsonl.splitlines())]


def test_starting_imports_no_heavy_library():
    heavy = {"torch", "fastapi", "telegram", "grpclib", "openpyxl", "websockets"}
    check = f"import sys, bot.cli; sys.exit(', '.join({heavy} & set(sys.modules)) or None)"
    assert subprocess.run([sys.executable, "-c", check], check=False).returncode == 0


def test_the_demo_answers_and_keeps_quiet_in_both_languages(cli):
    output = cli("demo")
    for group in ("residents", "course"):
        lines = [line for line in output.splitlines() if line.startswith(f"{group} #")]
        assert [line.split()[4] for line in lines] == ["replies", "replies", "offers", "keeps"]


def test_replay_prints_events_and_stores_nothing(cli, tmp_path):
    events = [json.loads(line) for line in cli("replay", CHAT, "--json").splitlines()]
    asked = {(event["group"], event["id"]) for event in events if event["event"] == "question"}
    closed = {(event["group"], event["question"]) for event in events if event["event"] == "closed"}
    assert asked == closed
    assert ("residents", "48", "6") in {(e["group"], e["to"], e["question"]) for e in events if e["event"] == "reply"}
    assert not (tmp_path / "data").exists()


def test_replay_starts_from_an_faq_and_explains_itself(cli, tmp_path):
    (faq := tmp_path / "faq.csv").write_text(f"问题,答案\n{HOURS},八点半\x1b[2J\n", "utf-8")
    log = [
        {"group": "g", "id": n, "time": f"2026-03-02 1{n}:00", "sender": str(n), "text": text}
        for n, text in enumerate([HOURS_REWORDED, "物业办公室几点下班？"])
    ]
    output = cli("replay", write(tmp_path, as_lines(log)), "--faq", faq, "--explain")
    assert "g #0 the bot replies" in output
    assert "g #1 no reply" in output
    assert ("related:" in output, "\x1b" in output) == (True, False)


def test_every_layout_gives_the_same_faq_and_a_second_import_adds_nothing(cli, tmp_path):
    faqs = []
    for name, content in LAYOUTS.items():
        cli("import", write(tmp_path, content), "--group", name)
        assert "0 new messages, 7 already known" in cli("import", write(tmp_path, content), "--group", name)
        faqs.append(pairs(cli("export", "--group", name)))
    assert len(faqs[0]) == 2
    assert all(faq == faqs[0] for faq in faqs)


def test_an_overlapping_export_adds_only_what_is_new(cli, tmp_path):
    table = LAYOUTS["chatlog table"]
    cli("import", write(tmp_path, "".join(table.splitlines(keepends=True)[:5])))
    assert "3 new messages, 4 already known" in cli("import", write(tmp_path, table))
    assert [json.loads(line)["times_asked"] for line in cli("export").splitlines()] == [1, 1]


def test_another_groups_export_gets_a_warning_and_can_be_undone(cli, tmp_path):
    cli("import", write(tmp_path, "question,answer\nIs there a cafe?,Yes\n"), "--group", "ours")
    before = cli("export")
    assert "another group, '松林小区业主群'" in cli(
        "import", write(tmp_path, LAYOUTS["telegram"]), "--group", "ours", err=True
    )
    assert (cli("export") != before, cli("imports").count("can be undone")) == (True, 2)
    assert "Undid import 2" in cli("undo", "--group", "ours")
    assert cli("export") == before
    assert "undone already" in cli("undo", "2", "--group", "ours")
    assert "no import 9" in cli("undo", "9", "--group", "ours", fails=True)


def test_a_sync_says_what_it_changed_and_can_be_undone(cli, tmp_path):
    cli("import", write(tmp_path, LAYOUTS["log"]), "--group", "a")
    kept, removed = map(json.loads, (before := cli("export")).splitlines())
    file = write(tmp_path, as_lines([kept | {"question": "Edited?"}]))
    assert "belongs to group" in cli("import", file, "--sync", "--group", "b", fails=True)
    output = cli("import", file, "--sync")
    assert f"changed {kept['id']}: Edited?" in output
    assert f"removed {removed['id']}: {removed['question']}" in output
    cli("undo", "--group", "a")
    assert cli("export") == before
    assert "no chat" in cli("import", write(tmp_path, LAYOUTS["log"]), "--sync", fails=True)


def test_a_time_without_a_zone_is_in_the_groups_or_else_the_instances(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("GROUPFAQ_TIMEZONE", "Asia/Kolkata")
    cli("import", write(tmp_path, "question,answer,answered\nCafe?,Yes,2026-01-05 09:00\n"))
    assert "no time zone" in cli("timezone", "Mars/Olympus", "--group", "export", fails=True)
    assert cli("timezone", "America/New_York", "--group", "export") == "America/New_York\n"
    cli("import", write(tmp_path, "question,answer,answered\nGym?,No,2026-01-05 09:00\n"))
    times = [datetime.fromisoformat(json.loads(line)["answered"]) for line in cli("export").splitlines()]
    assert sorted(f"{time.astimezone(UTC):%H:%M}" for time in times) == ["03:30", "14:00"]


def test_delete_asks_first(cli, tmp_path, monkeypatch):
    cli("import", write(tmp_path, LAYOUTS["log"]), "--group", "a")
    cli("backup")
    monkeypatch.setattr(sys, "stdin", io.StringIO("n\n"))
    cli("delete", "--group", "a", fails=True)
    assert files_with(tmp_path / "data", "八点半")
    cli("delete", "--group", "a", "--yes")
    assert files_with(tmp_path / "data", "八点半") == []


def test_a_failed_export_leaves_the_earlier_file(cli, tmp_path, monkeypatch):
    def fill_the_disk(file, content):
        file.write_text("half", "utf-8")
        raise OSError(errno.ENOSPC, "No space left on device")

    (file := tmp_path / "faq.csv").write_text("earlier", "utf-8")
    monkeypatch.setattr(Path, "write_bytes", fill_the_disk)
    assert "No space" in cli("export", "--output", file, fails=True)
    assert [one.read_text("utf-8") for one in tmp_path.glob("faq*")] == ["earlier"]


def test_doctor_finds_and_repairs_a_damaged_entry(cli, tmp_path):
    cli("import", write(tmp_path, LAYOUTS["log"]))
    cli("backup")
    with closing(sqlite3.connect(tmp_path / "data" / "groupfaq.db", isolation_level=None)) as connection:
        connection.execute("UPDATE entries SET doc = '{' WHERE id = '1'")
    assert "1 damaged row" in cli("doctor", fails=True)
    assert "took 1 of 1" in cli("doctor", "--repair")


def test_a_fault_in_the_last_line_stores_nothing(cli, tmp_path):
    assert cli("import", write(tmp_path, LAYOUTS["log"] + "oops"), fails=True).startswith("export.dat, line 8:")
    assert "No groups yet" in cli("groups")


@pytest.mark.parametrize("format", ["jsonl", "csv"])
def test_an_export_imports_back_whole(cli, tmp_path, format):
    awkward = [
        {"question": "=1+1 是什么", "answer": '@x "a",b;\n`c`', "wordings": ["-r 是啥", "'引号"]},
        {"question": "电话", "answer": "013800138000"},
    ]
    cli("import", write(tmp_path, as_lines(awkward)), "--group", "a")
    cli("export", "--group", "a", "--output", file := tmp_path / f"faq.{format}")
    cli("import", file, "--group", "b")
    expected = sorted((line["question"], line.get("wordings", []), line["answer"]) for line in awkward)
    assert sorted(pairs(cli("export", "--group", "b"))) == expected
    if format == "csv":
        assert file.read_bytes().startswith(b"\xef\xbb\xbf")
        assert "\"'=1+1" in file.read_text("utf-8")


@pytest.mark.parametrize("format", ["jsonl", "csv", "md", "html"])
def test_exports_name_authors_only_when_asked(cli, tmp_path, format):
    cli("import", write(tmp_path, LAYOUTS["log"]))
    assert "老李" not in cli("export", "--format", format)
    assert "老李" in cli("export", "--format", format, "--authors")


def test_groups_ask_and_link_find_a_group_by_id_or_name(cli, tmp_path):
    cli("import", write(tmp_path, LAYOUTS["telegram"]))
    assert "-1001000000001" in cli("groups")
    assert "八点半" in cli("ask", "--group", "松林小区业主群", "上班", "时间")
    link = cli("link", "--group", "-1001000000001")
    assert link == cli("link", "--group", "松林小区业主群") != cli("link", "--group", "松林小区业主群", "--revoke")
    assert "no group 'x'" in cli("ask", "--group", "x", "?", fails=True)


def test_doctor_names_the_cure(cli, monkeypatch):
    assert "✓ models" in cli("doctor")
    with TelegramServer(privacy_mode=True) as telegram:
        for name, value in telegram.environment().items():
            monkeypatch.setenv(name, value)
        assert "✗ telegram: privacy mode" in cli("doctor", fails=True)


@pytest.mark.parametrize("methods", [[], ["--recognizer", "rbqr+cnn", "--ranker", "re_rank_com"]])
def test_eval_measures_a_labelled_log(cli, tmp_path, methods):
    gold = {"2": {"question": "faq"}, "3": {"answers": "2"}}
    lines = [line | {"gold": gold.get(line["id"], {})} for line in map(json.loads, LAYOUTS["log"].splitlines()[:4])]
    output = cli("eval", write(tmp_path, as_lines(lines)), *methods)
    figures = {line.split()[0]: line.split()[1:] for line in output.splitlines()}
    assert figures["question_f1"] == figures["answer_top1"] == ["1.000", "of", "1"]


def test_the_settings_file_may_be_named_before_or_after_the_command(cli, tmp_path):
    (file := tmp_path / "other.yaml").write_text("windw: 3", "utf-8")
    complaints = {cli("--config", file, "groups", fails=True), cli("groups", "--config", file, fails=True)}
    assert complaints == {"There is no setting windw. Check its spelling and its indentation.\n"}


def test_the_digest_is_printed_in_the_groups_language_or_the_one_given(cli, tmp_path):
    (tmp_path / "faq.csv").write_text(f"question,answer\n{HOURS},八点半\n", encoding="utf-8")
    cli("import", "faq.csv", "--group", "g")
    assert f"新增或更新的问答：1 条\n1. {HOURS}\n→ 八点半" in cli("digest", "--group", "g")
    assert "New entries and answers: 1" in cli("digest", "--group", "g", "--language", "en")
    assert "no group" in cli("digest", "--group", "other", fails=True)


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
    monkeypatch.setattr(
        models.ranker, "_thresholds", replace(models.ranker._thresholds, publish={"zh": 1.1, "en": 1.1})
    )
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
