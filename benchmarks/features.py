"""CPU time and peak memory of each feature, through each interface, as one group's FAQ grows. For Linux.

python -m benchmarks.features [SIZE ...] [--keep FOLDER] [--only bot|cli]

The groups' stored vectors are synthetic: see large_group.py. A CLI command is a cold process. The other features run
in the order shown in one process, as in the running bot, so the memory beside each is that process's peak so far.
"""

import argparse
import asyncio
import multiprocessing
import resource
import shutil
import tempfile
import time
from collections.abc import Awaitable, Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from datetime import timedelta
from functools import partial
from pathlib import Path
from typing import Any

import httpx

from benchmarks.command import cost_of
from benchmarks.large_group import ADMIN_TOKEN, GROUP, QUESTION, READ_TOKEN, build
from bot.chat.commands import Commands
from bot.cli.options import stored
from bot.clock import local_now
from bot.config import Settings
from bot.service.batch import take_batch
from bot.web.app import make_app
from core.chat.message import Message
from core.erasing import complete_erasures
from core.group import Mode
from core.loading import Models, load_models
from core.pipeline import Rules
from core.replies.speaking import WAIT
from core.store.store import Store

# By feature: CPU seconds, and peak MiB.
Figures = dict[str, tuple[float, float]]

REWORDED = "物业办公室是几点开始上班啊"
_ADMIN, _READ, _API = f"/admin/{ADMIN_TOKEN}", f"/faq/{READ_TOKEN}", f"/api/{READ_TOKEN}"
_PAGES = {
    "page: FAQ": _READ,
    "page: search, first": f"{_READ}?q=快递",
    "page: search": f"{_READ}?q=物业",
    "page: review, first": _ADMIN,
    **{f"page: {tab}": f"{_ADMIN}/{tab}" for tab in ("queue", "entries", "unanswered", "doubts", "digest", "activity")},
    "page: edit": f"{_ADMIN}/entries/1",
    "API: entries": f"{_API}/entries",
    "API: search": f"{_API}/search?q=parking",
}
_COMMANDS = {
    "ask": ["ask", "--group", GROUP, REWORDED],
    "groups": ["groups"],
    "link": ["link", "--group", GROUP],
    "digest": ["digest", "--group", GROUP],
    **{f"export {kind}": ["export", "--output", f"faq.{kind}"] for kind in ("csv", "md", "html", "jsonl")},
    "import --sync": ["import", "faq.jsonl", "--sync"],
    "backup": ["backup"],
}


class Bot:
    """What the workers and the web server do, without a platform."""

    def __init__(self, store: Store, models: Models, http: httpx.AsyncClient) -> None:
        self._store, self._commands, self._http = store, Commands(models, Mode.AUTO, ""), http
        self._sent = 0

    def features(self) -> Iterator[tuple[str, Callable[[], Awaitable[object]]]]:
        admin = partial(self.say, from_admin=True)
        yield "chat: first question after a start", partial(self.say, QUESTION)
        yield "chat: chatter", partial(self.say, "哈哈哈今天天气真好", is_answered=False)
        yield "chat: a repeated question", partial(self.say, REWORDED)
        yield "chat: a new question", partial(self.say, "请问望远镜在哪里借？", is_answered=False)
        yield "chat: /faq", partial(self.say, "/faq")
        yield "chat: /unanswered", partial(self.say, "/unanswered")
        yield "chat: /save", partial(admin, "/save 天文台几点开门？ | 晚上七点")
        yield "chat: /faq WORDS", partial(self.say, "/faq 天文台几点开")
        yield "chat: /fix", partial(admin, "/fix 晚上八点", reply_to="1-2")
        yield "chat: /drop", partial(admin, "/drop", reply_to="2-2")
        for name, path in _PAGES.items():
            yield name, partial(self.get, path)
        yield "chat: /ignore", partial(admin, "/ignore", reply_to="3-2")
        yield "chat: /forget", partial(self.say, "/forget", sender="member 7", sender_id="7")
        yield "erasing from the files, after /forget", partial(complete_erasures, self._store)

    async def say(self, text: str, is_answered: bool = True, **fields: Any) -> None:
        self._sent += 1
        fields = {"sender": f"asker {self._sent}", "sender_id": f"a{self._sent}", **fields}
        at = local_now() + timedelta(hours=self._sent)
        message = Message(group=GROUP, id=str(self._sent), time=at, text=text, **fields)
        take = partial(take_batch, self._commands, Rules(), [message], at + WAIT, True)
        effects = await self._store.update(GROUP, take, events=[message], members=[message.member])
        if is_answered and not effects.deliveries:
            raise RuntimeError(f"{text} got no answer")

    async def get(self, path: str) -> None:
        (await self._http.get(path)).raise_for_status()


def in_the_bot(folder: Path) -> Figures:
    settings, figures = Settings(data_dir=folder), {}
    models = load_models(settings.models)

    async def measure() -> None:
        async with stored(settings) as store:
            transport = httpx.ASGITransport(make_app(settings, store, models, []))
            async with httpx.AsyncClient(transport=transport, base_url="http://localhost") as http:
                for name, feature in Bot(store, models, http).features():
                    began = time.process_time()
                    await feature()
                    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
                    figures[name] = time.process_time() - began, peak

    asyncio.run(measure())
    return figures


def on_the_command_line(folder: Path) -> Figures:
    costs = {name: cost_of(folder, *arguments) for name, arguments in _COMMANDS.items()}
    return {f"CLI: {name}": (cost.cpu_seconds, cost.peak_mib) for name, cost in costs.items()}


def measured(size: int, kept: Path | None, interfaces: list[Callable[[Path], Figures]]) -> Figures:
    figures: Figures = {}
    # A process for each, so that each peak is its own.
    pool = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1)
    with pool, tempfile.TemporaryDirectory() as scratch:
        if not (built := (kept or Path(scratch)) / f"{size}.db").exists():
            pool.submit(build, built, size).result()
        for interface in interfaces:
            (folder := Path(scratch) / interface.__name__).mkdir()
            shutil.copy(built, Settings(data_dir=folder).database)
            figures |= pool.submit(interface, folder).result()
    return figures


def main() -> None:
    interfaces = {"bot": in_the_bot, "cli": on_the_command_line}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sizes", nargs="*", type=int, default=[100, 10_000, 100_000])
    parser.add_argument("--keep", type=Path, help="a folder for the built databases, good until the weights change")
    parser.add_argument("--only", choices=interfaces)
    options = parser.parse_args()
    chosen: list[Callable[[Path], Figures]] = [one for name, one in interfaces.items() if options.only in (None, name)]
    columns = [measured(size, options.keep, chosen) for size in options.sizes]
    print("| CPU ms (peak MiB) |", *(f"{size:,} entries |" for size in options.sizes))
    print("| --- |", *["---: |"] * len(columns))
    for name in columns[0]:
        print(f"| {name} |", *(f"{one[name][0] * 1000:,.0f} ({one[name][1]:,.0f}) |" for one in columns))


if __name__ == "__main__":
    main()
