"""The commands that read the stored FAQ: ask, groups, export, link and backup."""

import asyncio
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated, TypeVar

import typer
from rich.table import Column, Table

from bot.cli.options import Config, GroupName, find_group, stored
from bot.cli.report import show_entry, show_matches
from bot.cli.terminal import counted, err, out, ready_models, safe, show
from bot.clock import local_now
from bot.config import Settings, load_settings
from bot.export import Format, exported, render
from bot.links import page_path
from core.errors import UserError
from core.group import Group
from core.pipeline import RELATED
from core.replies.speaking import unasked_verdict
from core.store.backup import back_up
from core.store.store import Summary

Result = TypeVar("Result")


def ask(
    text: Annotated[list[str], typer.Argument(help="A question, or a few words.")],
    group: GroupName,
    config: Config = None,
) -> None:
    """Search a group's FAQ, and say whether the bot would answer this unasked."""
    settings, question = load_settings(config), " ".join(text)
    chosen = _with_group(settings, group, lambda found: found)
    models = ready_models(settings)
    entries = chosen.faq.search(models.matcher, question, RELATED)
    for entry in entries:
        show_entry(entry)
        show()
    if not entries:
        show("No entry is close to that.")
    would_reply, reason = unasked_verdict(chosen, models, question, local_now())
    show(f"Unasked, the bot would {'reply' if would_reply else 'stay silent'}: {reason}", "cyan")
    show_matches(
        (chosen.faq.entries[match.entry], match) for match in chosen.faq.match(models.matcher, question).closest
    )


def groups(config: Config = None) -> None:
    """List the stored groups."""
    summaries = _summaries(load_settings(config))
    if not summaries:
        show("No groups yet. Add the bot to one and start `groupfaq run`, or use `groupfaq import`.")
        return
    numbers = (Column(title, justify="right") for title in ("entries", "review", "unanswered"))
    table = Table(Column("id", no_wrap=True), Column("name", overflow="fold"), "from", *numbers, box=None)
    for one in summaries:
        source = one.profile.platform + ("" if one.profile.present else " (left)") if one.profile.platform else "files"
        counts = (f"{count:,}" for count in (one.published, one.in_review, one.unanswered))
        table.add_row(safe(one.id), safe(one.profile.name), source, *counts)
    out.print(table, soft_wrap=False)


def export(
    group: Annotated[str | None, typer.Option(help="A group's id or name. Default: every group.")] = None,
    format: Annotated[Format | None, typer.Option(help="Default: by the ending of --output, or else jsonl.")] = None,
    output: Annotated[Path | None, typer.Option(help="The file to write, in place of standard output.")] = None,
    authors: Annotated[bool, typer.Option("--authors", help="Include who gave each answer.")] = False,
    config: Config = None,
) -> None:
    """Write the published FAQ as a file."""
    settings = load_settings(config)
    ending = output.suffix.lower().lstrip(".") if output else ""
    format = format or next((known for known in Format if known == ending), Format.JSONL)
    names = [group] if group is not None else [summary.id for summary in _summaries(settings)]
    entries = [entry for name in names for entry in _with_group(settings, name, partial(exported, authors=authors))]
    if output is None:
        sys.stdout.buffer.write(render(entries, format))
        return
    if output.resolve() == settings.database.resolve():
        raise UserError(f"{output} is the database. Name another file.")
    try:
        output.write_bytes(render(entries, format))
    except OSError as error:
        raise UserError(f"Cannot write {output}: {error.strerror}.") from None
    err.print(safe(f"Wrote {counted(len(entries), 'entry', 'entries')} to {output}"))


def link(
    group: GroupName,
    admin: Annotated[bool, typer.Option("--admin", help="The link that can edit. Keep it out of the group.")] = False,
    revoke: Annotated[bool, typer.Option("--revoke", help="End the present link, and print a new one.")] = False,
    config: Config = None,
) -> None:
    """Print a group's web link. `groupfaq run` serves it."""
    settings = load_settings(config)
    print(settings.web.base_url + _with_group(settings, group, partial(page_path, admin=admin, renew=revoke)))


def backup(
    file: Annotated[Path | None, typer.Argument(help="Default: a dated file in data_dir/backups.")] = None,
    config: Config = None,
) -> None:
    """Copy the database. This is safe while the bot runs."""
    database = load_settings(config).database
    if not database.exists():
        raise UserError(f"There is no database at {database} yet.")
    file = file or database.with_name("backups") / f"manual-{local_now():%Y-%m-%d-%H%M%S}.db"
    back_up(database, file)
    show(str(file))


def _summaries(settings: Settings) -> list[Summary]:
    async def read() -> list[Summary]:
        async with stored(settings) as store:
            return await store.summaries()

    return asyncio.run(read())


def _with_group(settings: Settings, name: str, use: Callable[[Group], Result]) -> Result:
    async def update() -> Result:
        async with stored(settings) as store:
            return await store.update(await find_group(store, name), use)

    return asyncio.run(update())
