"""What several commands share."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Annotated

import typer

from bot.clock import local_now
from bot.config import Settings
from core.errors import UserError
from core.store.backup import ensure_database
from core.store.database import StoreUnavailable
from core.store.store import Store, UnknownGroup, open_store

Config = Annotated[
    Path | None, typer.Option(help="The settings file. Default: config.yaml in this folder, if there is one.")
]
GroupName = Annotated[str, typer.Option("--group", help="A group's id or name, as `groupfaq groups` lists them.")]


def make_data_dir(settings: Settings) -> None:
    try:
        ensure_database(settings.database)
    except OSError as error:
        raise UserError(f"Cannot write to {settings.database.parent}: {error.strerror}. Set data_dir.") from None


@asynccontextmanager
async def stored(settings: Settings) -> AsyncIterator[Store]:
    """Every command deletes what has expired, since some users never run the bot."""
    make_data_dir(settings)
    async with open_store(settings.database, zone=settings.zone) as store:
        # A full disk must not keep anyone from exporting.
        with suppress(StoreUnavailable):
            await store.sweep(local_now())
        yield store


async def find_group(store: Store, wanted: str, may_be_new: bool = False) -> str:
    """The id of the group with this id, former id or name."""
    if not wanted.strip():
        raise UserError("The group's name is empty.")
    profiles = await store.profiles()
    if wanted in profiles:
        return profiles[wanted].moved_to or wanted
    named = [id_ for id_, profile in profiles.items() if profile.name == wanted and not profile.moved_to]
    if len(named) > 1:
        raise UserError(f"Several groups are called {wanted!r}. Give one's id: {', '.join(named)}.")
    if not (named or may_be_new):
        raise UnknownGroup(wanted)
    return named[0] if named else wanted
