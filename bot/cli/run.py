"""`groupfaq run`."""

import asyncio
import logging
import signal
import webbrowser
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Annotated

import typer
from filelock import FileLock, Timeout

from bot.cli.options import Config, find_group, make_data_dir, stored
from bot.cli.terminal import SafeFormatter, ready_models
from bot.config import Settings, load_settings
from bot.links import page_path
from bot.service.platform import Platform, configured_platforms
from bot.service.running import running
from core.errors import UserError
from core.loading import Models

log = logging.getLogger(__name__)


def run(
    open_group: Annotated[
        str | None, typer.Option("--open", help="Open this group's admin page in a browser. A new name makes a group.")
    ] = None,
    config: Config = None,
) -> None:
    """Run the bot on every configured platform, and the web page."""
    settings = load_settings(config)
    handler = logging.StreamHandler()
    handler.setFormatter(SafeFormatter("%(asctime)s %(levelname)s %(message)s", "%Y-%m-%d %H:%M:%S"))
    logging.basicConfig(handlers=[handler])
    # Libraries stay at warnings: their lower levels quote queries, links and chat.
    for package in ("adapters", "bot", "core"):
        logging.getLogger(package).setLevel(settings.log_level.upper())
    platforms = configured_platforms(settings)
    with _only_instance(settings):
        asyncio.run(_serve(settings, ready_models(settings), platforms, open_group))


@contextmanager
def _only_instance(settings: Settings) -> Iterator[None]:
    make_data_dir(settings)
    lock = FileLock(settings.database.with_name("run.lock"))
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise UserError(f"Another `groupfaq run` is using {settings.database.parent}. Stop it first.") from None
    try:
        yield
    finally:
        lock.release()


async def _serve(settings: Settings, models: Models, platforms: list[Platform], open_group: str | None) -> None:
    from bot.web.app import make_app
    from bot.web.server import serving

    loop, stop = asyncio.get_running_loop(), asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop.set))
    async with (
        stored(settings) as store,
        serving(make_app(settings, store, models, [one.adapter for one in platforms]), settings.web) as address,
        running(settings, store, models, platforms) as hopeless,
    ):
        log.info("Web page at %s; `groupfaq link` prints a group's link. Data in %s", address, settings.database.parent)
        if not platforms:
            log.info("No platform is set up, so only the web page runs")
        if open_group is not None:
            group_id = await find_group(store, open_group, may_be_new=True)
            path = await store.update(group_id, partial(page_path, admin=True), create=True)
            if not await asyncio.to_thread(webbrowser.open, address + path):
                log.warning("Found no browser. `groupfaq link --group ID --admin` prints the link")
        hopeless.add_done_callback(lambda _: stop.set())
        await stop.wait()
        if hopeless.done():
            hopeless.result()
        log.info("Stopping")
