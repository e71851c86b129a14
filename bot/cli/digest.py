"""The digest command."""

import asyncio
from enum import StrEnum
from typing import Annotated

import typer

from bot.cli.options import Config, GroupName, find_group, stored
from bot.cli.terminal import show
from bot.clock import local_now
from bot.config import load_settings
from bot.digest import digest_of
from bot.digest.text import digest_text
from core.chat.text import language_of
from core.group import Group


class Choice(StrEnum):
    ZH = "zh"
    EN = "en"


def digest(
    group: GroupName,
    language: Annotated[Choice | None, typer.Option(help="Default: the group's.")] = None,
    config: Config = None,
) -> None:
    """Print a group's last 7 days, and what waits for its admins."""

    def text(chosen: Group) -> str:
        questions = "".join(entry.question for entry in chosen.faq.published()[:1])
        spoken = chosen.profile.language or language_of(chosen.profile.name + questions)
        return digest_text(digest_of(chosen, local_now()), language.value if language else spoken)

    async def read() -> str:
        async with stored(load_settings(config)) as store:
            return await store.update(await find_group(store, group), text)

    show(asyncio.run(read()))
