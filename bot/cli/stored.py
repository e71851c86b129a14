"""The commands on the stored FAQ: ask, groups, export, link, timezone, delete and backup."""

import asyncio
import shutil
import sys
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated, TypeVar

import typer
from rich.table import Column, Table

from bot.cli.options import Config, GroupName, find_group, stored
from bot.cli.report import show_entry, show_matches
from bot.cli.terminal import counted, download_models, err, out, ready_models, safe, show, warn
from bot.clock import local_now
from bot.config import Settings, load_settings
from bot.export import Format, exported, render
from bot.links import page_path
from core.chat.printable import printable
from core.erasing import delete_group
from core.errors import UserError
from core.group import Group
from core.group.shared import is_shared
from core.group.zones import zone_named
from core.loading import Models
from core.pipeline import RELATED
from core.replies.shared import search
from core.replies.speaking import unasked_verdict
from core.sharing import sources_of
from core.store.backup import back_up, backups_folder, backups_lock, ensure_database, written_whole
from core.store.database import StoreUnavailable
from core.store.embedding import embed_stored
from core.store.store import Store, Summary

Result = TypeVar("Result")


def ask(
    text: Annotated[list[str], typer.Argument(help="A question, or a few words.")],
    group: GroupName,
    config: Config = None,
) -> None:
    """Search a group's FAQ, and say whether the bot would answer this unasked."""
    settings, question = load_settings(config), " ".join(text)
    chosen, models = _with_store(settings, partial(_ready_to_search, settings, group))
    now = chosen.local(local_now())
    entries = search(chosen, models.matcher, question, RELATED, now)
    for entry in entries:
        show_entry(entry)
        if is_shared(entry.id):
            show("from a shared FAQ", "dim", 3)
        show()
    if not entries:
        show("No entry is close to that.")
    would_reply, reason = unasked_verdict(chosen, models, question, settings.rules().manners(chosen), now)
    show(f"Unasked, the bot would {'reply' if would_reply else 'stay silent'}: {reason}", "cyan")
    show_matches(
        (chosen.faq.entries[match.entry], match) for match in chosen.faq.match(models.matcher, question).closest
    )


def groups(config: Config = None) -> None:
    """List the stored groups."""
    settings = load_settings(config)
    summaries, profiles = _summaries(settings), _with_store(settings, Store.profiles)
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
    for one in summaries:
        if sources := sources_of(one.profile, profiles):
            show(f"{one.id} is also answered from {', '.join(sources)}")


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
        _write(output, render(entries, format))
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


def timezone(
    group: GroupName,
    zone: Annotated[str | None, typer.Argument(help="Such as Asia/Shanghai, or `default` for the setting's.")] = None,
    config: Config = None,
) -> None:
    """Show or set the time zone in which a group's days end."""

    def set_zone(chosen: Group) -> str:
        if zone is not None:
            chosen.profile = replace(chosen.profile, timezone="" if zone == "default" else zone_named(zone).key)
        return str(chosen.zone or "this machine's")

    show(_with_group(load_settings(config), group, set_zone))


def delete(
    group: GroupName,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False,
    config: Config = None,
) -> None:
    """Erase a group for good, from the backups in data_dir too."""
    asyncio.run(_delete(load_settings(config), group, yes))


def backup(
    file: Annotated[Path | None, typer.Argument(help="Default: a dated file in data_dir/backups.")] = None,
    config: Config = None,
) -> None:
    """Copy the database. This is safe while the bot runs."""
    database = load_settings(config).database
    if not database.exists():
        raise UserError(f"There is no database at {database} yet.")
    ensure_database(database)
    file = file or backups_folder(database) / f"manual-{local_now():%Y-%m-%d-%H%M%S}.db"

    async def copy() -> None:
        async with backups_lock(database):
            back_up(database, file)

    asyncio.run(copy())
    show(str(file))


async def _ready_to_search(settings: Settings, name: str, store: Store) -> tuple[Group, Models]:
    group_id = await find_group(store, name)
    # Not in a thread, where Ctrl-C would not stop it.
    download_models(settings)
    # A large group takes as long to read as the models, and most of their loading leaves the interpreter free.
    models, _ = await asyncio.gather(asyncio.to_thread(ready_models, settings), store.update(group_id, lambda _: None))
    # Stored, so that only the first search after an upgrade waits for them. A full disk only makes the next wait too.
    with err.status("Reading the FAQ") as status, suppress(StoreUnavailable):
        await embed_stored(store, models.matcher, group_id, lambda left: status.update(f"Indexing: {left:,} to go"))
    return await store.update(group_id, lambda group: group), models


def _write(file: Path, content: bytes) -> None:
    """An earlier file stays as it is until the new one is whole."""
    if file.exists() and not file.is_file():
        file.write_bytes(content)
        return
    with written_whole(file.resolve(), mode=0o666) as partial_file:
        partial_file.write_bytes(content)
        if file.exists():
            shutil.copymode(file, partial_file)


async def _delete(settings: Settings, name: str, is_sure: bool) -> None:
    async with stored(settings) as store:
        group_id = await find_group(store, name)
        (summary,) = (one for one in await store.summaries() if one.id == group_id)
        what = printable(f"{summary.profile.name or group_id} and its {counted(summary.published, 'entry', 'entries')}")
        if not is_sure:
            typer.confirm(f"Erase {what} for good?", abort=True)
        is_complete = await delete_group(store, group_id)
    show(f"Erased {what}.")
    if not is_complete:
        warn("Another program is reading the database, whose side file keeps the words until that program ends.")
    if summary.profile.present:
        warn("The bot is still in that group, and starts a new FAQ unless you remove it.")


def _summaries(settings: Settings) -> list[Summary]:
    return _with_store(settings, Store.summaries)


def _with_group(settings: Settings, name: str, use: Callable[[Group], Result]) -> Result:
    async def update(store: Store) -> Result:
        return await store.update(await find_group(store, name), use)

    return _with_store(settings, update)


def _with_store(settings: Settings, use: Callable[[Store], Awaitable[Result]]) -> Result:
    async def opened() -> Result:
        async with stored(settings) as store:
            return await use(store)

    return asyncio.run(opened())
