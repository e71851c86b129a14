"""Starting and stopping the bot's parts."""

import asyncio
import logging
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager

from bot.chat.commands import Commands
from bot.config import Settings
from bot.service.digests import Digests
from bot.service.intake import Intake
from bot.service.outages import Outages
from bot.service.outbox import Outbox
from bot.service.platform import Platform
from bot.service.private import PrivateChats
from bot.service.tasks import Tasks
from bot.service.upkeep import Upkeep
from bot.service.workers import Workers
from core.errors import UserError
from core.loading import Models
from core.store.inbox import Inbox
from core.store.store import Store

_SECONDS_TO_FINISH_SENDING = 3

log = logging.getLogger(__name__)


@asynccontextmanager
async def running(
    settings: Settings, store: Store, models: Models, platforms: Sequence[Platform]
) -> AsyncIterator[asyncio.Future[None]]:
    """Gives a future that fails once every platform has failed for good."""
    outbox, upkeep, listeners = Outbox(store), Upkeep(store), Tasks()
    commands = Commands(models, settings.mode, settings.web.public_url)
    workers = Workers(store, commands, settings.rules(), outbox, upkeep)
    hopeless: asyncio.Future[None] = asyncio.get_running_loop().create_future()
    alive = set(platforms)

    async def listen(platform: Platform) -> None:
        failure = UserError(f"{platform.name} stopped; the log above says why.")
        try:
            await Intake(platform, store, workers, outbox, PrivateChats(platform, store, outbox, commands)).run()
        except UserError as error:
            failure = error
            if len(alive) > 1:
                log.error("%s is off: %s", platform.name, error)
        finally:
            alive.discard(platform)
            if not alive and not hopeless.done():
                hopeless.set_exception(failure)

    try:
        await workers.start_embedding()
        await _resume(store, platforms, workers)
        listeners.start("Upkeep", upkeep.keep_up())
        listeners.start("Erasing", upkeep.keep_erasing())
        for platform in platforms:
            listeners.start(platform.name, listen(platform))
            if platform.has_private_chats:
                listeners.start("Digests", Digests(platform, store, outbox, settings.zone).keep_sending())
        listeners.start("Watching for outages", Outages(platforms, store, outbox).keep_watch())
        yield hopeless
    finally:
        hopeless.cancel()
        await workers.tasks.stop()
        await outbox.tasks.stop(_SECONDS_TO_FINISH_SENDING)
        for tasks in (listeners, workers.tasks, outbox.tasks):
            await tasks.stop()


async def _resume(store: Store, platforms: Sequence[Platform], workers: Workers) -> None:
    profiles = await store.profiles()
    inbox = Inbox(store.database)
    await inbox.take_back()
    workers.depths.update(await inbox.depths())
    busy = {*workers.depths, *await store.groups_with_open_windows()}
    for platform in platforms:
        platform.remember(profiles)
        for group_id in busy & profiles.keys():
            profile = profiles[group_id]
            if group_id in platform.served or (profile.platform == platform.name and not profile.present):
                workers.wake(platform, group_id)
