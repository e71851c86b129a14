"""The short chats in cases/, through the shipped models."""

from datetime import datetime
from pathlib import Path

import pytest

from bot.chat.answers import reply_text
from core.chat.message import Message
from core.group import Group
from core.outcomes import Answered
from core.pipeline import Pipeline, Rules
from core.training.corpus import grouped, read_rows

KINDS = sorted(Path(__file__).with_name("cases").glob("*.jsonl"))
# The models are learned, so one case of a kind may fail. One kind falls short of that: see docs/evaluation.md.
ALLOWED_FAILURES = {"wordings": 2}


def message(row):
    fields = {key: row[key] for key in ("group", "id", "sender", "text", "reply_to") if key in row}
    return Message(**fields, time=datetime.fromisoformat(row["time"]), from_admin=row.get("admin", False))


def faults(models, rows):
    pipeline = Pipeline(group := Group(rows[0]["group"]), models, Rules())
    for row in rows:
        pipeline.take(message(row))
    pipeline.finish()
    replies = {o.reply.asking: reply_text(o) for o in pipeline.outcomes if isinstance(o, Answered)}
    shown = "\n".join(text.text for entry in group.faq.published() for text in (*entry.wordings, entry.answer))
    for row in rows:
        expect, said = row.get("expect", {}), replies.get(row["id"], "")
        needed = expect.get("says", []) if said or not expect.get("or_silent") else []
        if (said and expect.get("silent")) or not has_only(said, needed, expect.get("lacks", [])):
            yield f"{group.id}: said {said!r}"
        if not has_only(shown, expect.get("export_has", []), expect.get("export_lacks", [])):
            yield f"{group.id}: published {shown!r}"


def has_only(text, needed, barred):
    return all(part in text for part in needed) and not any(part in text for part in barred)


@pytest.mark.parametrize("file", KINDS, ids=lambda file: file.stem)
def test_a_kind_of_case_holds(models, file):
    failed = [found for rows in grouped(read_rows(file), "group") if (found := list(faults(models, rows)))]
    assert len(failed) <= ALLOWED_FAILURES.get(file.stem, 1), failed
