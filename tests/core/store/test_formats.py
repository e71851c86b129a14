"""A database that release 0.1.0 wrote."""

import json
import shutil
from dataclasses import replace
from datetime import datetime
from pathlib import Path

import pytest

from bot.clock import local_now
from bot.export import Format, exported, render
from core.chat.message import Message
from core.store.damage import damaged_rows
from core.store.migrations import FORMAT
from core.store.store import open_store
from tests.data_dir import entries, import_text, log_of, take_live

SAMPLE = Path(__file__).with_name("format-1")
EXPECTED = json.loads((SAMPLE / "expected.json").read_text("utf-8"))
LIVE = "-1001000000001"


@pytest.fixture
async def upgraded(tmp_path):
    (tmp_path / "data").mkdir()
    async with open_store(Path(shutil.copy(SAMPLE / "groupfaq.db", tmp_path / "data"))) as store:
        yield store


async def test_it_opens_whole(upgraded):
    assert (await upgraded.database.rows("PRAGMA user_version"))[0][0] == FORMAT
    assert damaged_rows(upgraded.database.path) == []
    stored = [entry for group in EXPECTED["links"] for entry in await upgraded.update(group, exported)]
    lines = {(line["group"], line["id"]): line for line in map(json.loads, render(stored, Format.JSONL).splitlines())}
    assert len(lines) == len(EXPECTED["entries"])
    for expected in EXPECTED["entries"]:
        line = lines[expected["group"], expected["id"]]
        assert datetime.fromisoformat(line["answered"]) == datetime.fromisoformat(expected["answered"])
        assert {key: line[key] for key in expected} | {"answered": ""} == expected | {"answered": ""}
    for group, (read, admin) in EXPECTED["links"].items():
        assert await upgraded.group_by_token(read, False) == await upgraded.group_by_token(admin, True) == group
    group = await upgraded.update(LIVE, lambda group: group)
    assert (group.profile.modes, len(group.replies), len(group.undo), len(group.members)) == ({"": "asked"}, 1, 1, 3)


async def test_its_entries_are_found_with_todays_models(upgraded, models):
    found = await upgraded.update("imported", lambda group: group.faq.search(models.matcher, "北门几点锁门", 1))
    assert [entry.question for entry in found] == ["北门晚上几点锁"]


async def test_its_messages_are_still_known_and_its_ids_hide_no_new_one(upgraded, models):
    (rows,) = await upgraded.database.rows("SELECT id FROM seen WHERE group_id = 'imported' AND text IS NULL LIMIT 1")
    asked = (await entries(upgraded, "imported"))["10"].wordings[0].parts[0]
    kept = Message(group="imported", id="7", time=asked.time, sender=asked.sender, text=asked.text)
    expired = replace(kept, id=rows["id"], text="哈哈")
    assert (await import_text(upgraded, models, log_of([kept, expired]), "imported")).known_messages == 2
    await take_live(upgraded, models, [replace(expired, time=local_now())], group="imported")
    assert await upgraded.update("imported", lambda group: group.turn(rows["id"]).text) == "哈哈"
