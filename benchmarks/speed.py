"""Speed and memory, beside what embedding FAQ bots do: one sentence-transformers pass over every message.

python -m benchmarks.speed [--scale] [LOG ...]
"""

import argparse
import asyncio
import itertools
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

from adapters.history import open_history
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
from core.training.corpus import rows_matching

WRITTEN = Path(__file__).parents[1] / "training-data"
ENTRIES, GROUPS, LIVE_QUESTIONS = 10_000, 1000, 300


def messages_of(logs: Sequence[Path]) -> list[Message]:
    return [event for log in logs for event in open_history(log).events() if isinstance(event, Message)]


def peak_memory() -> str:
    """The operating system reports kilobytes, on Linux."""
    return f"peak {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:,.0f} MiB"


def baseline(logs: Sequence[Path]) -> tuple[float, float]:
    """Messages a second in batches, and seconds for one alone."""
    from sentence_transformers import SentenceTransformer

    model = SentenceTransformer(ENCODER.name, revision=ENCODER.revision, device="cpu")
    texts = [message.text for message in messages_of(logs)]
    model.encode(texts[:32])
    batched = len(texts) / timed(partial(model.encode, texts))
    return batched, statistics.median(
        timed(partial(model.encode, text)) for text in random.Random(1).sample(texts, 200)
    )


def timed(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def through_the_store(messages: Iterator[Message], rules: Rules) -> float:
    """Seconds, without start-up."""

    async def take(folder: str) -> None:
        async with open_store(Path(folder) / "a.db", durable=rules.importing) as store:
            async for _ in take_log(store, models, rules, messages, local_now()):
                pass

    models = load_models(ModelSettings())
    models.matcher.embed("热身")
    with tempfile.TemporaryDirectory() as folder:
        return timed(lambda: asyncio.run(take(folder)))


def throughput(logs: Sequence[Path], importing: bool) -> tuple[float, str]:
    messages = messages_of(logs)
    return len(messages) / through_the_store(iter(messages), Rules(importing=importing)), peak_memory()


def long_log(logs: Sequence[Path], count: int) -> tuple[float, str]:
    """The logs again and again as one group's chat, a message a minute. Only the first round costs model time."""
    start = local_now() - timedelta(minutes=count)
    rounds = ((round_, message) for round_, all_ in enumerate(itertools.repeat(messages_of(logs))) for message in all_)

    def renamed(number: int, round_: int, message: Message) -> Message:
        prefix = f"{round_}:{message.group}:"
        reply_to, time_ = message.reply_to and prefix + message.reply_to, start + timedelta(minutes=number)
        return replace(message, group="g", id=prefix + message.id, reply_to=reply_to, time=time_)

    messages = (renamed(number, *pair) for number, pair in enumerate(itertools.islice(rounds, count)))
    return through_the_store(messages, Rules(importing=True)), peak_memory()


def live() -> tuple[float, float, int, str]:
    """From a question's arrival to its committed reply, without the 3 seconds' wait, beside many other groups."""
    families, chance = rows_matching(WRITTEN, "families-*.jsonl"), random.Random(1)
    stored = [family["wordings"][0] for family in families]
    stored += [f"{chance.choice(stored)[:12]} {chance.choice(stored)}" for _ in range(ENTRIES - len(stored))]
    pairs = [Imported("big", str(n), question, f"answer {n}") for n, question in enumerate(stored)]
    pairs += [Imported(f"g{n}", str(k), chance.choice(stored), "answer") for n in range(GROUPS) for k in range(10)]
    commands, now = Commands(load_models(ModelSettings()), Mode.AUTO, ""), local_now()

    def answer(message: Message, group: Group) -> int:
        group.profile = replace(group.profile, present=True)
        return len(take_batch(commands, Rules(), [message], message.time + WAIT, True, group).deliveries)

    async def measure(folder: str) -> tuple[list[float], int]:
        seconds, replies = [], 0
        async with open_store(Path(folder) / "a.db") as store:
            async for _ in take_log(store, commands.models, Rules(importing=True), pairs, now):
                pass
            for n, family in enumerate(chance.sample(families, LIVE_QUESTIONS)):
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
    parser.add_argument("--scale", action="store_true", help="also import 10,000 and 100,000 messages")
    options = parser.parse_args()
    # A process for each, so that each peak is its own.
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1) as pool:
        batched, single = pool.submit(baseline, options.logs).result()
        print(f"baseline: {batched:.0f} messages/s in batches, {single * 1000:.1f} ms alone", flush=True)
        for name in ("replay", "import"):
            rate, memory = pool.submit(throughput, options.logs, name == "import").result()
            print(f"{name}: {rate:.0f} messages/s, {rate / batched:.2f} times the baseline, {memory}", flush=True)
        median, p95, replies, memory = pool.submit(live).result()
        print(
            f"live, {ENTRIES:,} entries and {GROUPS:,} more groups: median {median * 1000:.0f} ms, "
            f"p95 {p95 * 1000:.0f} ms = {p95 / single:.1f} baseline calls, "
            f"{replies} replies to {LIVE_QUESTIONS} questions, {memory}",
            flush=True,
        )
        for count in (10_000, 100_000) if options.scale else ():
            seconds, memory = pool.submit(long_log, options.logs, count).result()
            print(f"{count:,} messages in one group: {seconds:.0f} s, {memory}", flush=True)


if __name__ == "__main__":
    main()
