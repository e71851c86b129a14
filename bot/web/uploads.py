"""A file sent from the admin page. It is read after the request has ended, and the page shows how far it is."""

import asyncio
import secrets
import shutil
import tempfile
from collections import Counter
from collections.abc import Awaitable, Callable
from enum import StrEnum
from pathlib import Path
from typing import BinaryIO

from adapters.history import History, open_history
from bot.config import Settings
from bot.importing import Tally, import_history, other_group, survey
from core.chat.events import Imported
from core.errors import UserError
from core.group import Profile
from core.guarded import log_failure
from core.learning.sync import NoRows, Plan
from core.loading import Models
from core.store.store import Store

# How long its text is kept for an admin who has not decided, or whose paste was refused.
_SECONDS_KEPT = 3600


class State(StrEnum):
    RUNNING = "running"
    # It names another group.
    ASKING = "asking"
    PREVIEW = "preview"
    DONE = "done"
    FAILED = "failed"
    EXPIRED = "expired"


def uploads_folder(settings: Settings) -> Path:
    return settings.data_dir / "uploads"


class Upload:
    def __init__(self, settings: Settings, store: Store, models: Models, group_id: str, name: str) -> None:
        self._settings, self._store, self._models, self._group_id = settings, store, models, group_id
        self.id, self.name, self.state = secrets.token_hex(8), name, State.RUNNING
        self.done = self.total = 0
        self.pasted = self.other_group = ""
        self.rows: list[Imported] = []
        self.skipped: Counter[str] = Counter()
        self.tally: Tally | None = None
        self.synced: Plan | None = None
        self.error: Exception | None = None
        self._allowed = asyncio.Event()
        self._task: asyncio.Task[None] | None = None

    def start(self, content: BinaryIO, sync: bool) -> None:
        """It closes `content` when it has read it."""
        self._task = asyncio.create_task(self._run(content, self._read_rows if sync else self._import))

    def allow(self) -> None:
        if self.state is State.ASKING:
            self.state = State.RUNNING
            self._allowed.set()

    async def stop(self) -> None:
        if self._task:
            self._task.cancel()
            await asyncio.wait([self._task])

    async def _run(self, content: BinaryIO, use: Callable[[History, Profile], Awaitable[State]]) -> None:
        try:
            (parent := uploads_folder(self._settings)).mkdir(parents=True, exist_ok=True)
            with content, tempfile.TemporaryDirectory(dir=parent, ignore_cleanup_errors=True) as folder:
                path = Path(folder) / "upload"
                with path.open("wb") as file:
                    await asyncio.to_thread(shutil.copyfileobj, content, file)
                profile, zone = await self._store.update(self._group_id, lambda group: (group.profile, group.zone))
                history = await asyncio.to_thread(open_history, path, self._group_id, self.name, zone=zone)
                state = await use(history, profile)
            self.state, self.skipped, self.pasted = state, +history.skipped, ""
        except Exception as error:
            if not isinstance(error, UserError):
                log_failure("An import failed", error)
            self.state, self.error = State.FAILED, error.with_traceback(None)
        await asyncio.sleep(_SECONDS_KEPT)
        self.state, self.pasted, self.rows, self.synced, self.error = State.EXPIRED, "", [], None, None

    async def _import(self, history: History, profile: Profile) -> State:
        groups = await asyncio.to_thread(survey, history)
        self.total, self.other_group = groups.total(), other_group(history, self._group_id, profile)
        if self.other_group:
            self.state = State.ASKING
            try:
                await asyncio.wait_for(self._allowed.wait(), _SECONDS_KEPT)
            except TimeoutError:
                return State.EXPIRED
        rules = self._settings.rules(importing=True)
        tallies = await import_history(self._store, self._models, rules, history, groups, self._advance)
        self.tally = tallies.get(self._group_id, Tally())
        return State.DONE

    async def _read_rows(self, history: History, _: Profile) -> State:
        def read() -> None:
            for event in history.events():
                if not isinstance(event, Imported):
                    raise NoRows
                self.rows.append(event)

        await asyncio.to_thread(read)
        return State.PREVIEW

    def _advance(self, events: int) -> None:
        self.done += events
