"""Speed and memory, beside what embedding FAQ bots do: one sentence-transformers pass over every message.

python -m benchmarks.speed [--live] [--scale] [LOG ...]
"""

import argparse
import asyncio
import itertools
import json
import multiprocessing
import random
import resource
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from datetime import timedelta
from functools import partial
from pathlib import Path

from benchmarks.command import Cost, cost_of
from bot.chat.commands import Commands
from bot.clock import local_now
from bot.service.batch import take_batch
from core.chat.events import Imported
from core.chat.message import Message
from core.group import Group, Mode
from core.loading import ModelSettings, load_models
from core.models.base import ENCODER
from core.pipeline import Rules
from core.replaying import take_log
from core.replies.speaking import WAIT
from core.store.store import open_store
from core.training.corpus import Row, read_rows, rows_matching

WRITTEN = Path(__file__).parents[1] / "training-data"
ENTRIES, GROUPS, LIVE_QUESTIONS = 10_000, 1000, 300


def peak_memory() -> str:
    """The operating system reports kilobytes, on Linux."""
    return f"peak {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:,.0f} MiB"


def baseline(texts: Sequence[str]) -> tuple[float, float]:
    """Messages a second in batches, and seconds for one alone."""
    from sentence_transformers import SentenceTransformer

    model = SentenceTransformer(ENCODER.name, revision=ENCODER.revision, device="cpu")
    model.encode(list(texts[:32]))
    batched = len(texts) / timed(partial(model.encode, list(texts)))
    return batched, statistics.median(
        timed(partial(model.encode, text)) for text in random.Random(1).sample(texts, 200)
    )


def timed(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def taking(rows: Sequence[Row], command: str) -> Cost:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "log.jsonl").write_text("".join(f"{json.dumps(row)}\n" for row in rows), "utf-8")
        return cost_of(Path(folder), command, "log.jsonl", *["--json"] * (command == "replay"))


def long_log(rows: Sequence[Row], count: int) -> Iterator[Row]:
    """The rows again and again as one group's chat, a message a minute."""
    start = local_now() - timedelta(minutes=count)
    for number, row in enumerate(itertools.islice(itertools.cycle(rows), count)):
        prefix = f"{number // len(rows)}:{row['group']}:"
        ids = {key: prefix + row[key] for key in ("id", "reply_to") if row.get(key)}
        yield row | ids | {"group": "g", "time": (start + timedelta(minutes=number)).isoformat()}


def live() -> tuple[float, float, int, str]:
    """From a question's arrival to its committed reply, without the 3 seconds' wait, beside many other groups."""
    families, rng = rows_matching(WRITTEN, "families-*.jsonl"), random.Random(1)
    stored = [family["wordings"][0] for family in families]
    stored += [f"{rng.choice(stored)[:12]} {rng.choice(stored)}" for _ in range(ENTRIES - len(stored))]
    pairs = [Imported("big", str(n), question, f"answer {n}") for n, question in enumerate(stored)]
    pairs += [Imported(f"g{n}", str(k), rng.choice(stored), "answer") for n in range(GROUPS) for k in range(10)]
    commands, now = Commands(load_models(ModelSettings()), Mode.AUTO, ""), local_now()

    def answer(message: Message, group: Group) -> int:
        group.profile = replace(group.profile, present=True)
        return len(take_batch(commands, Rules(), [message], message.time + WAIT, True, group).deliveries)

    async def measure(folder: str) -> tuple[list[float], int]:
        seconds, replies = [], 0
        async with open_store(Path(folder) / "a.db") as store:
            async for _ in take_log(store, commands.models, Rules(importing=True), pairs, now):
                pass
            for n, family in enumerate(rng.sample(families, LIVE_QUESTIONS)):
                at, text = now + timedelta(minutes=2 * n), family["wordings"][-1]
                message = Message(group="big", id=str(n), time=at, sender=str(n), text=text)
                began = time.perf_counter()
                replies += await store.update("big", partial(answer, message), events=[message])
                seconds.append(time.perf_counter() - began)
        return seconds, replies

    with tempfile.TemporaryDirectory() as folder:
        seconds, replies = asyncio.run(measure(folder))
    return statistics.median(seconds), statistics.quantiles(seconds, n=20)[-1], replies, peak_memory()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("logs", nargs="*", type=Path, default=sorted(WRITTEN.glob("chat-*.jsonl")))
    parser.add_argument("--live", action="store_true", help="also time replies in a running bot's store")
    parser.add_argument("--scale", action="store_true", help="also import 100, 10,000 and 100,000 messages")
    options = parser.parse_args()
    rows = [row for log in options.logs for row in read_rows(log)]
    # A process for each, so that each peak is its own.
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1) as pool:
        batched, single = pool.submit(baseline, [row["text"] for row in rows]).result()
        print(f"baseline: {batched:.0f} messages/s in batches, {single * 1000:.1f} ms alone", flush=True)
        for command in ("import", "replay"):
            whole, start_up = taking(rows, command), taking(rows[:1], command)
            rate = len(rows) / (whole.seconds - start_up.seconds)
            print(
                f"{command}: {rate:.0f} messages/s, {rate / batched:.2f} times the baseline, "
                f"peak {whole.peak_mib:.0f} MiB, after {start_up.seconds:.1f} s of start-up",
                flush=True,
            )
        if options.live:
            median, p95, replies, memory = pool.submit(live).result()
            print(
                f"live, {ENTRIES:,} entries and {GROUPS:,} more groups: median {median * 1000:.0f} ms, "
                f"p95 {p95 * 1000:.0f} ms = {p95 / single:.1f} baseline calls, "
                f"{replies} replies to {LIVE_QUESTIONS} questions, {memory}",
                flush=True,
            )
    for count in (100, 10_000, 100_000) if options.scale else ():
        cost = taking(list(long_log(rows, count)), "import")
        print(f"{count:,} messages in one group: {cost.seconds:.0f} s, peak {cost.peak_mib:.0f} MiB", flush=True)


if __name__ == "__main__":
    main()
