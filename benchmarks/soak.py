"""Kills the bot at seeded random moments under traffic, and compares its FAQ with an undisturbed run's.

python -m benchmarks.soak [KILLS [SEED]]
"""

import asyncio
import json
import random
import sqlite3
import sys
import tempfile
import time
from collections import Counter
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from bot.cli.demo import CHAT
from core.group import Group
from core.store.groups import open_store
from tests.process import bot_process
from tests.servers.far_end import wait_until
from tests.servers.telegram import TelegramServer

MESSAGES_A_LIFE = 60
GROUPS = 4
_SECONDS_BETWEEN_MESSAGES = 0.01
# Most kills land while the burst is being stored and learned; the longer lives reach the replies.
_LIFETIMES = (0.2, 0.5, 0.8, 1.2, 4.0)

Line = tuple[str, str, str]


@dataclass
class Result:
    entries: int
    sent: int
    faults: list[str]


def traffic(count: int) -> list[Line]:
    """The demo's chats again and again, in new groups every few rounds, with a command now and then."""
    rows = [json.loads(line) for line in CHAT.read_text("utf-8").splitlines()]
    lines = []
    for number in range(count):
        round_, row = number // len(rows), rows[number % len(rows)]
        group = f"-100100{round_ // GROUPS:06}{int(row['group'] == 'course')}"
        lines.append((group, row["sender"], "/faq python" if number % 25 == 24 else row["text"]))
    return lines


def soak(folder: Path, kills: int, seed: int) -> Result:
    chance, lines = random.Random(seed), traffic(kills * MESSAGES_A_LIFE)
    groups = sorted({group for group, _, _ in lines})
    with TelegramServer() as telegram:
        settings = telegram.environment() | {"GROUPFAQ_TELEGRAM__GROUPS": ",".join(groups)}
        # Settling goes by the wall clock, which the two runs do not share.
        settings["GROUPFAQ_WINDOW__SETTLE_SECONDS"] = "86400"
        for life in range(kills):
            with bot_process(**settings, GROUPFAQ_DATA_DIR=str(folder / "killed")):
                for group, sender, text in lines[life * MESSAGES_A_LIFE : (life + 1) * MESSAGES_A_LIFE]:
                    telegram.say(text, sender, group=group)
                    time.sleep(_SECONDS_BETWEEN_MESSAGES * chance.random())
                time.sleep(chance.choice(_LIFETIMES) * chance.random())
        killed = _finish(folder / "killed", settings, len(lines))
        sent = Counter((one.chat, one.reply_to) for one in telegram.sent)
        telegram.redeliver()
        undisturbed = _finish(folder / "undisturbed", settings, len(lines))
    faults = [f"sent {times} times: {key}" for key, times in sent.items() if times > 1]
    faults += [f"the FAQ of {group} differs" for group in groups if killed[group] != undisturbed[group]]
    if (integrity := _value(folder / "killed", "PRAGMA integrity_check")) != "ok":
        faults.append(f"integrity_check: {integrity}")
    return Result(sum(map(len, killed.values())), sent.total(), faults)


def _finish(data: Path, settings: dict[str, str], messages: int) -> dict[str, list[object]]:
    with bot_process(**settings, GROUPFAQ_DATA_DIR=str(data)):
        seen = 0
        while seen < messages:
            seen = wait_until(
                lambda seen=seen: (now := _value(data, "SELECT count(*) FROM seen")) >= min(seen + 1, messages) and now
            )
        wait_until(lambda: not _value(data, "SELECT count(*) FROM askings WHERE doc ->> 'reply_due' NOT NULL"))
    return asyncio.run(_faqs(data))


def _value(data: Path, query: str) -> object:
    with closing(sqlite3.connect(data / "groupfaq.db")) as connection:
        return connection.execute(query).fetchone()[0]


async def _faqs(data: Path) -> dict[str, list[object]]:
    def content(group: Group) -> list[object]:
        entries = group.faq.entries.values()
        return sorted((e.question, repr((e.answer, e.history, e.proposal and e.proposal.answer))) for e in entries)

    async with open_store(data / "groupfaq.db") as store:
        return {group_id: await store.update(group_id, content) for group_id in await store.profiles()}


if __name__ == "__main__":
    given = [*map(int, sys.argv[1:]), *(200, 1)[len(sys.argv) - 1 :]]
    with tempfile.TemporaryDirectory() as scratch:
        result = soak(Path(scratch), *given)
    print(f"{given[0]} kills, {result.entries} entries, {result.sent} messages sent, faults: {result.faults or 'none'}")
    sys.exit(bool(result.faults))
