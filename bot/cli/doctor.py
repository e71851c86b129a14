"""`groupfaq doctor`."""

import asyncio
import shutil
from collections.abc import AsyncIterator
from typing import Annotated

import typer

from adapters.base import Finding
from bot.cli.options import Config, stored
from bot.cli.terminal import counted, ready_models, show
from bot.clock import local_now
from bot.config import DEFAULT_FILE, Settings, load_settings
from bot.service.platform import configured_platforms
from core.chat.message import Message
from core.chat.turn import make_turn
from core.errors import UserError
from core.opinions import Candidate, NoOpinion, Prompt, Task
from core.store import damage
from core.store.backup import backups_of

_LEAST_FREE_BYTES = 200 * 2**20
_ROWS_NAMED = 5
_PLAIN_CHOICE = Prompt(Task.PAIR, "When does the office open?", (Candidate("haha"), Candidate("It opens at 8:30.")))


def doctor(
    repair: Annotated[
        bool, typer.Option("--repair", help="Take damaged rows from the backups, or else remove them.")
    ] = False,
    config: Config = None,
) -> None:
    """Check the settings, models, database, platforms and LLM, and list each platform's group ids."""
    settings = load_settings(config)
    file = config or (DEFAULT_FILE if DEFAULT_FILE.exists() else None)
    show(f"✓ settings: {f'read from {file}' if file else 'no config.yaml here; variables and defaults apply'}", "green")
    if not asyncio.run(_examine(settings, repair)):
        raise typer.Exit(1)


async def _examine(settings: Settings, repair: bool) -> bool:
    healthy = True
    checks = {
        "database": _database(settings, repair),
        "platforms": _platforms(settings),
        "models": _models(settings),
        "llm": _llm(settings),
    }
    for part, check in checks.items():
        try:
            async for name, finding in check:
                show(f"{'✓' if finding.ok else '✗'} {name}: {finding.text}", "green" if finding.ok else "red")
                healthy &= finding.ok
        except UserError as error:
            show(f"✗ {part}: {error}", "red")
            healthy = False
    return healthy


async def _database(settings: Settings, repair: bool) -> AsyncIterator[tuple[str, Finding]]:
    async with stored(settings) as store:
        damaged = await asyncio.to_thread(damage.damaged_rows, settings.database)
        if damaged and not repair:
            rows = ", ".join(f"{row.table} {row.id} of group {row.group}" for row in damaged[:_ROWS_NAMED])
            raise UserError(f"{counted(len(damaged), 'damaged row')} ({rows}). Run `groupfaq doctor --repair`.")
        if damaged:
            restored = await damage.repair(store.database, damaged, backups_of(settings.database))
            yield "database", Finding(True, f"took {restored:,} of {counted(len(damaged), 'damaged row')} from backups")
        yield (
            "database",
            Finding(True, f"{settings.database} is sound, with {counted(len(await store.summaries()), 'group')}"),
        )
    if shutil.disk_usage(settings.database.parent).free < _LEAST_FREE_BYTES:
        raise UserError("The disk is nearly full. Free some space, or move data_dir.")


async def _platforms(settings: Settings) -> AsyncIterator[tuple[str, Finding]]:
    platforms = configured_platforms(settings)
    if not platforms:
        yield "platforms", Finding(True, "none is set up, so `run` serves only the web page")
    for platform, findings in zip(
        platforms, await asyncio.gather(*(p.adapter.check() for p in platforms)), strict=True
    ):
        for finding in findings:
            yield platform.name, finding


async def _models(settings: Settings) -> AsyncIterator[tuple[str, Finding]]:
    question = Message(group="", id="", time=local_now(), sender="", text="物业几点上班？")
    if not ready_models(settings).recognizer.recognize(make_turn(question, []), []).is_question:
        raise UserError("They load, but miss a plain question. Install groupfaq again, or unset models.weights.")
    yield "models", Finding(True, "loaded, and they know a question")


async def _llm(settings: Settings) -> AsyncIterator[tuple[str, Finding]]:
    """It sends a made-up question, and no chat."""
    if not settings.llm.base_url:
        return
    from adapters.llm import LlmClient

    llm = LlmClient(settings.llm)
    try:
        choice = await llm.choose(_PLAIN_CHOICE)
    except NoOpinion as failure:
        raise UserError(f"{failure}.") from None
    if choice != len(_PLAIN_CHOICE.candidates):
        raise UserError(f"{llm.destination} misses the answer to a plain question. Try a larger model.")
    yield "llm", Finding(True, f"{llm.destination} answers, and gets up to {settings.llm.daily_limit:,} requests a day")
