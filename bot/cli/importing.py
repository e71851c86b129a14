"""`groupfaq import`."""

import asyncio
from pathlib import Path
from typing import Annotated

import typer

from adapters.history import History, open_history
from bot.cli.options import Config, find_group, stored
from bot.cli.terminal import counted, progress, ready_models, show
from bot.config import Settings, load_settings
from bot.importing import Tally, import_history, survey
from core.ranker import Status
from core.store.store import Summary


def import_file(
    file: Annotated[Path, typer.Argument(help="A chat export, pasted chat, or an FAQ as CSV or JSON Lines.")],
    group: Annotated[str | None, typer.Option(help="The group to import into: an id or a name, new or known.")] = None,
    config: Config = None,
) -> None:
    """Learn from chat history, or load a ready FAQ. Sends nothing."""
    asyncio.run(_import(load_settings(config), file, group))


def show_skipped(history: History) -> None:
    if skipped := +history.skipped:
        show("Skipped: " + ", ".join(f"{reason} ({count:,})" for reason, count in skipped.items()), "dim")


async def _import(settings: Settings, file: Path, group: str | None) -> None:
    async with stored(settings) as store:
        history = open_history(file, None if group is None else await find_group(store, group, may_be_new=True))
        groups = survey(history)
        models = ready_models(settings)
        with progress("Importing", groups.total()) as advance:
            tallies = await import_history(store, models, settings.rules(importing=True), history, groups, advance)
        show(f"Read {file.name}: {history.layout}.")
        for summary in await store.summaries():
            if summary.id in tallies:
                _show_tally(summary, tallies[summary.id])
    show_skipped(history)
    show(
        "To review and share it, start `groupfaq run` and open the link from `groupfaq link --group ID --admin`.", "dim"
    )


def _show_tally(summary: Summary, tally: Tally) -> None:
    show(f"{summary.profile.name} (id {summary.id})" if summary.profile.name else summary.id, "bold green")
    if tally.new_messages or tally.known_messages:
        show(f"{counted(tally.new_messages, 'new message')}, {tally.known_messages:,} already known", indent=2)
        published, review, dropped = (tally.count(status) for status in Status)
        questions = counted(len(tally.questions), "question")
        show(f"{questions}: {published:,} published, {review:,} for review, {dropped:,} without a pair", indent=2)
    if tally.new_pairs or tally.known_pairs:
        show(f"{counted(tally.new_pairs, 'new pair')}, {tally.known_pairs:,} already known", indent=2)
    entries = counted(summary.published, "entry", "entries")
    show(f"The FAQ now has {entries}, {summary.in_review:,} for review and {summary.unanswered:,} unanswered", indent=2)
