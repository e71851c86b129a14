"""Erasure reaching every byte of the data folder: the backups, and what deleted rows leave in the database's files."""

import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial

from core.group import Group
from core.group.records import Erasure
from core.learning.withdrawal import forget
from core.sharing import stop_sharing
from core.store.backup import backups_lock, backups_of, remove_unfinished_backups
from core.store.damage import blank
from core.store.database import Damaged
from core.store.ids import note_deletion
from core.store.inbox import Inbox
from core.store.store import Store, UnknownGroup, open_store

log = logging.getLogger(__name__)


async def complete_erasures(store: Store) -> bool:
    """Carry each committed `/forget` through. Returns whether there was one. It can be done again after a crash."""
    pending = {id_: await store.update(id_, _erasures) for id_ in await store.groups_with_erasures()}

    async def forget_in(backup: Store) -> None:
        for group_id, erasures in pending.items():
            for known_as in await _ids_of(store, group_id):
                for erasure in erasures.values():
                    await Inbox(backup.database).erase(known_as, erasure.member, only_aside=False)
                    with suppress(UnknownGroup):
                        await backup.update(known_as, partial(_forget, erasure), members=[erasure.member, erasure.name])
                        await _blank_damaged(backup, known_as, erasure)

    if not pending:
        return False
    async with backups_lock(store.database.path):
        await _in_each_backup(store, forget_in)
        for group_id, erasures in pending.items():
            for erasure in erasures.values():
                await Inbox(store.database).erase(group_id, erasure.member, only_aside=True)
                await _blank_damaged(store, group_id, erasure)
            await store.update(group_id, partial(_mark_done, list(erasures)))
    await store.database.rebuild()
    return True


async def delete_group(store: Store, group_id: str) -> bool:
    """Returns False if another program's reading keeps its words in the write-ahead log for now."""
    ids = await _ids_of(store, group_id)

    async def delete_in(one: Store) -> None:
        await stop_sharing(one, group_id)
        for known_as in ids:
            await one.delete(known_as)

    async with backups_lock(store.database.path):
        # The backups first: after a crash, the group is still there to be deleted again.
        await _in_each_backup(store, delete_in)
        await delete_in(store)
        await note_deletion(store.database, group_id, datetime.now(UTC))
    await store.database.rebuild()
    return await store.database.empty_log()


async def _in_each_backup(store: Store, erase: Callable[[Store], Awaitable[None]]) -> None:
    remove_unfinished_backups(store.database.path)
    for file in backups_of(store.database.path):
        try:
            async with open_store(file) as backup:
                await erase(backup)
                await backup.database.rebuild()
                await backup.database.make_one_file()
        except Damaged:
            log.warning("Removed the backup %s, which is too damaged to erase words from", file)
            file.unlink()


async def _blank_damaged(store: Store, group_id: str, erasure: Erasure) -> None:
    rows = await store.update(group_id, lambda group: set(group.damaged), members=[erasure.member, erasure.name])
    await blank(store.database, group_id, rows)


async def _ids_of(store: Store, group_id: str) -> list[str]:
    """With the one that it had before Telegram made it a supergroup."""
    return [group_id, *(id_ for id_, profile in (await store.profiles()).items() if profile.moved_to == group_id)]


def _erasures(group: Group) -> dict[str, Erasure]:
    return group.erasures.snapshot()


def _forget(erasure: Erasure, group: Group) -> None:
    forget(group, erasure.member, erasure.name, erasure.by_name)
    _mark_done([key for key, pending in group.erasures.items() if pending == erasure], group)


def _mark_done(keys: list[str], group: Group) -> None:
    for key in keys:
        group.erasures.pop(key, None)
