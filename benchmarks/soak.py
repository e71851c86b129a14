"""Kills the bot at seeded random moments under traffic, and compares its FAQ with an undisturbed run's.

python -m benchmarks.soak [KILLS [SEED]]
"""

import asyncio
import json
import multiprocessing
import random
import sqlite3
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from bot.cli.demo import CHAT
from core.group import Group
from core.store.store import open_store
from tests.servers.far_end import wait_until
from tests.servers.telegram import TelegramServer

MESSAGES_A_LIFE = 30
_ROUNDS_A_GROUP = 4
_SECONDS_BETWEEN_MESSAGES = 0.02
# Most kills land while a burst is being stored and learned; the longer lives reach the replies.
_LIFETIMES = (0.1, 0.3, 0.6, 1.5, 6.0)

Line = tuple[str, str, str]


@dataclass
class Result:
    entries: int
    sent: int
    # Kills that left events stored but not yet learned.
    mid_work: int
    notices_again: int
    faults: list[str]


def traffic(count: int) -> list[Line]:
    """The demo's chats again and again, in new groups every few rounds, with a command now and then."""
    rows = [json.loads(line) for line in CHAT.read_text("utf-8").splitlines()]
    lines = []
    for number in range(count):
        round_, row = number // len(rows), rows[number % len(rows)]
        group = f"-100100{round_ // _ROUNDS_A_GROUP:06}{int(row['group'] == 'course')}"
        lines.append((group, row["sender"], "/faq python" if number % 25 == 24 else row["text"]))
    return lines


def soak(folder: Path, kills: int, seed: int) -> Result:
    rng, lines, mid_work = random.Random(seed), traffic(kills * MESSAGES_A_LIFE), 0
    groups = sorted({group for group, _, _ in lines})
    with TelegramServer() as telegram:
        settings = telegram.environment() | {"GROUPFAQ_TELEGRAM__GROUPS": ",".join(groups)}
        for life in range(kills):
            polls = len(telegram.calls)
            with _living(folder / "killed", settings):
                wait_until(lambda polls=polls: len(telegram.calls) > polls)
                for group, sender, text in lines[life * MESSAGES_A_LIFE : (life + 1) * MESSAGES_A_LIFE]:
                    telegram.say(text, sender, group=group)
                    time.sleep(_SECONDS_BETWEEN_MESSAGES * rng.random())
                time.sleep(rng.choice(_LIFETIMES) * rng.random())
            mid_work += bool(_count(folder / "killed", "inbox"))
        killed = _finish(folder / "killed", settings, len(lines))
        sent = Counter((one.chat, one.reply_to) for one in telegram.sent)
        telegram.redeliver()
        undisturbed = _finish(folder / "undisturbed", settings, len(lines))
    # The notice replies to nothing. It goes again after a kill just as it went out, since members must not miss it.
    notices_again = sum(times - 1 for (_, reply_to), times in sent.items() if not reply_to)
    faults = [f"sent {times} times: {key}" for key, times in sent.items() if times > 1 and key[1]]
    faults += [f"{notices_again} notices went again, more than there were kills"] * (notices_again > kills)
    faults += [f"the FAQ of {group} differs" for group in groups if killed[group] != undisturbed[group]]
    with closing(sqlite3.connect(folder / "killed" / "groupfaq.db")) as connection:
        faults += [row[0] for row in connection.execute("PRAGMA integrity_check") if row[0] != "ok"]
    return Result(sum(map(len, killed.values())), sent.total(), mid_work, notices_again, faults)


def _serve(environment: dict[str, str]) -> None:
    from benchmarks.preloaded import serve

    serve(environment)


@contextmanager
def _living(data: Path, settings: dict[str, str]) -> Iterator[None]:
    """A bot in a process of its own, which ends by SIGKILL."""
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["benchmarks.preloaded"])
    more = {
        "GROUPFAQ_DATA_DIR": str(data),
        "GROUPFAQ_WEB__PORT": "0",
        "GROUPFAQ_LOG_LEVEL": "warning",
        # Settling goes by the wall clock, which the two runs do not share.
        "GROUPFAQ_WINDOW__SETTLE_SECONDS": "86400",
    }
    process = context.Process(target=_serve, args=[settings | more])
    process.start()
    try:
        yield
    finally:
        process.kill()
        process.join()


def _finish(data: Path, settings: dict[str, str], messages: int) -> dict[str, list[object]]:
    with _living(data, settings):
        while (seen := _count(data, "seen")) < messages:
            wait_until(lambda seen=seen: _count(data, "seen") > seen)
        wait_until(lambda: not _count(data, "askings WHERE doc NOT LIKE '%\"reply_due\":null%'"))
    return asyncio.run(_faqs(data))


def _count(data: Path, rows: str) -> int:
    """0 before the bot has made its tables."""
    try:
        with closing(sqlite3.connect(f"{(data / 'groupfaq.db').as_uri()}?mode=ro", uri=True)) as connection:
            return connection.execute(f"SELECT count(*) FROM {rows}").fetchone()[0]
    except sqlite3.OperationalError:
        return 0


async def _faqs(data: Path) -> dict[str, list[object]]:
    def content(group: Group) -> list[object]:
        return sorted(
            repr((e.wordings, e.times_asked, e.answer, e.history, e.proposal and e.proposal.answer))
            for e in group.faq.entries.values()
        )

    async with open_store(data / "groupfaq.db") as store:
        return {group_id: await store.update(group_id, content) for group_id in await store.profiles()}


if __name__ == "__main__":
    given = [*map(int, sys.argv[1:]), *(200, 1)[len(sys.argv) - 1 :]]
    with tempfile.TemporaryDirectory() as scratch:
        result = soak(Path(scratch), *given)
    print(
        f"{given[0]} kills, {result.mid_work} of them mid-work; {result.entries} entries, {result.sent} messages sent"
    )
    print(f"{result.notices_again} notices went again")
    print(*result.faults or ["no faults"], sep="\n")
    sys.exit(bool(result.faults))
