"""`groupfaq share`."""

import asyncio
from typing import Annotated

import typer

from bot.cli.options import Config, find_group, stored
from bot.cli.terminal import counted, show
from bot.config import Settings, load_settings
from core.sharing import set_sharing


def share(
    source: Annotated[str, typer.Option("--from", help="The group whose published entries are shared.")],
    target: Annotated[str, typer.Option("--to", help="The group that is also answered from them.")],
    off: Annotated[bool, typer.Option("--off", help="End the sharing.")] = False,
    config: Config = None,
) -> None:
    """Answer one group from another's FAQ too. Its own entries win, and it cannot change the other's."""
    show(asyncio.run(_share(load_settings(config), source, target, on=not off)))


async def _share(settings: Settings, source: str, target: str, on: bool) -> str:
    async with stored(settings) as store:
        source_id, target_id = await find_group(store, source), await find_group(store, target)
        has_changed = await set_sharing(store, source_id, target_id, on)
        summaries = {summary.id: summary for summary in await store.summaries()}
    giver, taker = (summaries[id_].profile.name or id_ for id_ in (source_id, target_id))
    if not on:
        return f"{taker} is {'no longer' if has_changed else 'not'} answered from the FAQ of {giver}."
    entries = counted(summaries[source_id].published, "entry", "entries")
    return f"{taker} is {'now' if has_changed else 'already'} also answered from the FAQ of {giver} ({entries})."
