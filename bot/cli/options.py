"""What several commands share."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Annotated

import typer

from bot.config import Settings
from core.errors import UserError
from core.store.store import Store, UnknownGroup, open_store

Config = Annotated[
    Path | None, typer.Option(help="The settings file. Default: config.yaml in this folder, if there is one.")
]
GroupName = Annotated[str, typer.Option("--group", help="A group's id or name, as `groupfaq groups` lists them.")]


def make_data_dir(settings: Settings) -> None:
    try:
        settings.database.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        # SQLite gives its side files the database's permissions. Touching an open database would drop its locks.
        if not settings.database.exists():
            settings.database.touch(mode=0o600)
    except OSError as error:
        raise UserError(f"Cannot write to {settings.database.parent}: {error.strerror}. Set data_dir.") from None


@asynccontextmanager
async def stored(settings: Settings) -> AsyncIterator[Store]:
    make_data_dir(settings)
    async with open_store(settings.database) as store:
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
