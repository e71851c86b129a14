"""`groupfaq replay`."""

import asyncio
import json
import tempfile
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from datetime import tzinfo
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from adapters.history import History, open_history
from bot.chat.answers import reply_text
from bot.cli.importing import show_skipped
from bot.cli.options import Config
from bot.cli.report import show_faq, show_outcome
from bot.cli.terminal import counted, progress, ready_models, warn
from bot.clock import local_now
from bot.config import Settings, load_settings
from bot.importing import survey
from core.chat.events import Imported
from core.errors import UserError
from core.group import Group
from core.outcomes import Answered, Asked, Closed, Outcome
from core.replaying import take_log
from core.store.store import Store, open_store


def replay(
    file: Annotated[Path, typer.Argument(help="A chat log or export.")],
    faq: Annotated[Path | None, typer.Option(help="An FAQ file to start from.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print events as JSON Lines.")] = False,
    explain: Annotated[bool, typer.Option("--explain", help="Show the scores and rule behind each decision.")] = False,
    config: Config = None,
) -> None:
    """Show what the bot would have kept and said. Stores nothing."""
    if as_json and explain:
        raise UserError("Give --json or --explain, not both.")
    settings = load_settings(config)
    history = open_history(file, zone=settings.zone)
    if as_json:
        asyncio.run(replayed(settings, history, faq, _print_json))
        return
    show_group = partial(show_faq, everything=explain)
    asyncio.run(replayed(settings, history, faq, partial(show_outcome, explain=explain), show_group))
    show_skipped(history)


@asynccontextmanager
async def scratch_store(zone: tzinfo | None = None) -> AsyncIterator[Store]:
    """On disk, so that a long log takes no more memory than a short one."""
    with tempfile.TemporaryDirectory(prefix="groupfaq-") as folder:
        async with open_store(Path(folder) / "scratch.db", durable=False, zone=zone) as store:
            yield store


def json_event(outcome: Outcome) -> dict[str, object] | None:
    match outcome:
        case Asked():
            related = [entry.name for entry in outcome.related]
            return {"event": "question", "group": outcome.group, "id": outcome.turn.id, "related": related}
        case Closed():
            return {
                "event": "closed",
                "group": outcome.group,
                "question": outcome.asking,
                "ranking": [turn.id for turn, _ in outcome.ranking],
                "answer": outcome.answer,
                "status": outcome.status,
            }
        case Answered() if outcome.reply.spoken:
            return {
                "event": "hint" if outcome.reply.hint else "reply",
                "group": outcome.group,
                "to": outcome.reply.asking,
                "question": outcome.entry.name,
                "text": reply_text(outcome),
            }
    return None


async def replayed(
    settings: Settings,
    history: History,
    faq: Path | None,
    take: Callable[[Outcome], None],
    at_end: Callable[[Group], None] | None = None,
) -> None:
    groups = survey(history)
    preloaded = _faq_lines(faq, list(groups)) if faq else []
    models, failed = ready_models(settings), 0
    async with scratch_store(settings.zone) as store:
        with progress("Replaying", groups.total()) as advance:
            async for step in take_log(store, models, settings.rules(), history.events(), local_now(), preloaded):
                advance(step.events)
                failed += step.failed
                for outcome in step.outcomes:
                    take(outcome)
        if at_end:
            for group_id in groups:
                await store.update(group_id, at_end)
    if failed:
        warn(f"Left out {counted(failed, 'message')} on which a model failed.")


def _print_json(outcome: Outcome) -> None:
    if event := json_event(outcome):
        print(json.dumps(event, ensure_ascii=False))


def _faq_lines(file: Path, groups: list[str]) -> list[Imported]:
    """An FAQ of one group goes with a log of one group, whatever each calls it."""
    history = open_history(file)
    named = survey(history)
    if len(named) == len(groups) == 1:
        history = open_history(file, groups[0])
    elif named and named.keys().isdisjoint(groups):
        raise UserError(f"{file.name} names none of the log's groups.")
    lines = [event for event in history.events() if isinstance(event, Imported)]
    if len(lines) < named.total():
        raise UserError(f"{file.name} is chat history, not an FAQ: it has no questions and answers.")
    return lines
