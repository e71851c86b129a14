"""`groupfaq import`, `imports` and `undo`."""

import asyncio
from collections import Counter
from functools import partial
from pathlib import Path
from typing import Annotated

import typer
from rich.table import Column, Table

from adapters.history import History, open_history
from bot.cli.options import Config, GroupName, find_group, stored
from bot.cli.terminal import counted, out, progress, ready_models, safe, show, warn
from bot.clock import local_now
from bot.config import Settings, load_settings
from bot.importing import Tally, import_history, other_group, plan_sync, survey, sync_group
from core.chat.events import Imported
from core.errors import UserError
from core.group import Group, Profile
from core.group.zones import zone_named
from core.importing import undo_import
from core.learning.editing import one_line
from core.learning.sync import Kind, NoRows
from core.ranker import Status
from core.store.store import Store, Summary


def import_file(
    file: Annotated[Path, typer.Argument(help="A chat export, pasted chat, or an FAQ as CSV or JSON Lines.")],
    group: Annotated[str | None, typer.Option(help="The group to import into: an id or a name, new or known.")] = None,
    sync: Annotated[bool, typer.Option("--sync", help="Make an FAQ file the whole published FAQ, by id.")] = False,
    config: Config = None,
) -> None:
    """Learn from chat history, or load a ready FAQ. Sends nothing."""
    asyncio.run(_import(load_settings(config), file, group, sync))


def imports(
    group: Annotated[str | None, typer.Option(help="A group's id or name. Default: every group.")] = None,
    config: Config = None,
) -> None:
    """List the imports, and which of them can be undone."""
    asyncio.run(_list_imports(load_settings(config), group))


def undo(
    group: GroupName,
    number: Annotated[int | None, typer.Argument(help="As `groupfaq imports` lists it. Default: the latest.")] = None,
    config: Config = None,
) -> None:
    """Undo an import. What members and admins have done since stays."""
    asyncio.run(_undo(load_settings(config), group, number))


def show_skipped(history: History) -> None:
    if skipped := +history.skipped:
        show("Skipped: " + ", ".join(f"{reason} ({count:,})" for reason, count in skipped.items()), "dim")


async def _import(settings: Settings, file: Path, group: str | None, sync: bool) -> None:
    async with stored(settings) as store:
        group_id = None if group is None else await find_group(store, group, may_be_new=True)
        profiles = await store.profiles()
        history, groups = _surveyed(settings, file, group_id, profiles)
        if sync:
            await _sync(store, history, groups, profiles)
            return
        if group_id in profiles and (other := other_group(history, group_id, profiles[group_id])):
            warn(f"Warning: {file.name} comes from another group, {other!r}. `groupfaq undo` takes an import back.")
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


def _surveyed(
    settings: Settings, file: Path, group_id: str | None, profiles: dict[str, Profile]
) -> tuple[History, Counter[str]]:
    """A time without a zone is in its group's, which may be known only once the file is read."""
    history = open_history(file, group_id, zone=settings.zone)
    groups = survey(history)
    zones = {profiles.get(id_, Profile()).timezone for id_ in groups}
    if len(zones) == 1 and (zone := zones.pop()):
        history = open_history(file, group_id, zone=zone_named(zone))
        survey(history)
    return history, groups


async def _sync(store: Store, history: History, groups: Counter[str], profiles: dict[str, Profile]) -> None:
    rows: dict[str, list[Imported]] = {}
    for event in history.events():
        if not isinstance(event, Imported):
            raise NoRows
        rows.setdefault(event.group, []).append(event)
    if not groups:
        raise NoRows
    # Every group's rows are checked before any is changed.
    for group_id, its_rows in rows.items():
        check = partial(plan_sync, its_rows)
        await store.update(group_id, check) if group_id in profiles else check(Group(group_id))
    for group_id, its_rows in rows.items():
        planned, number = await sync_group(store, group_id, its_rows, history.name)
        _show_group(group_id, profiles.get(group_id, Profile()))
        for change in planned.changes:
            show(f"{change.kind} {change.id}: {one_line(change.question)}", indent=2)
        counts = ", ".join(f"{planned.count(kind):,} {kind}" for kind in Kind)
        show(f"{counts}, {planned.unchanged:,} unchanged", indent=2)
        _show_undo(group_id, number)
    show_skipped(history)


async def _list_imports(settings: Settings, name: str | None) -> None:
    numbers = (Column(title, justify="right") for title in ("messages", "pairs"))
    table = Table(
        Column("group", no_wrap=True), "number", "time", Column("file", overflow="fold"), *numbers, "", box=None
    )

    def add_rows(group: Group) -> None:
        for number in sorted(group.imports, key=int):
            one = group.imports[number]
            state = "undone" if one.undone else "can be undone" if one.can_undo(local_now()) else ""
            time = f"{group.local(one.time):%Y-%m-%d %H:%M}"
            table.add_row(safe(group.id), number, time, safe(one.name), f"{one.messages:,}", f"{one.pairs:,}", state)

    async with stored(settings) as store:
        for group_id in await store.profiles() if name is None else [await find_group(store, name)]:
            add_rows(await store.update(group_id, lambda group: group))
    out.print(table if table.row_count else "No imports yet.", soft_wrap=False)


async def _undo(settings: Settings, name: str, wanted: int | None) -> None:
    async with stored(settings) as store:
        group_id = await find_group(store, name)
        records = await store.update(group_id, lambda group: group.imports.snapshot())
        latest = max((number for number, one in records.items() if not one.undone), key=int, default="")
        if not (number := latest if wanted is None else str(wanted)):
            raise UserError(f"Group {group_id} has no import to undo.")
        if not await undo_import(store, group_id, number, local_now()):
            show(f"Import {number} was undone already.")
            return
        show(f"Undid import {number}, of {records[number].name}.")
        _show_size(next(summary for summary in await store.summaries() if summary.id == group_id))


def _show_tally(summary: Summary, tally: Tally) -> None:
    _show_group(summary.id, summary.profile)
    if tally.new_messages or tally.known_messages:
        show(f"{counted(tally.new_messages, 'new message')}, {tally.known_messages:,} already known", indent=2)
        published, review, dropped = (tally.count(status) for status in Status)
        questions = counted(len(tally.questions), "question")
        show(f"{questions}: {published:,} published, {review:,} for review, {dropped:,} without a pair", indent=2)
    if tally.failed_messages:
        show(f"{counted(tally.failed_messages, 'line')} left out, on which a model failed", "yellow", 2)
    if tally.new_pairs or tally.known_pairs:
        show(f"{counted(tally.new_pairs, 'new pair')}, {tally.known_pairs:,} already known", indent=2)
    _show_size(summary)
    _show_undo(summary.id, tally.number)


def _show_group(group_id: str, profile: Profile) -> None:
    show(f"{profile.name} (id {group_id})" if profile.name else group_id, "bold green")


def _show_size(summary: Summary) -> None:
    entries = counted(summary.published, "entry", "entries")
    show(f"The FAQ now has {entries}, {summary.in_review:,} for review and {summary.unanswered:,} unanswered", indent=2)


def _show_undo(group_id: str, number: str) -> None:
    if number:
        show(f'To take it back: groupfaq undo {number} --group "{group_id}"', "dim", 2)
