"""An import started from the admin page. It runs on after the request, and the page shows how far it is."""

import asyncio
import shutil
import tempfile
from collections import Counter
from pathlib import Path
from typing import BinaryIO

from adapters.history import open_history
from bot.importing import Tally, import_history, survey
from core.errors import UserError
from core.guarded import log_failure
from core.loading import Models
from core.pipeline import Rules
from core.store.store import Store


class Upload:
    def __init__(self, name: str) -> None:
        self.name = name
        self.done = self.total = 0
        self.tally: Tally | None = None
        self.skipped: Counter[str] = Counter()
        self.error = ""
        self._task: asyncio.Task[None] | None = None

    @property
    def is_running(self) -> bool:
        return not (self.tally or self.error)

    def start(self, content: BinaryIO, store: Store, models: Models, rules: Rules, group_id: str) -> None:
        """It closes `content` when it has read it."""
        self._task = asyncio.create_task(self._run(content, store, models, rules, group_id))

    async def stop(self) -> None:
        if self._task:
            self._task.cancel()
            await asyncio.wait([self._task])

    async def _run(self, content: BinaryIO, store: Store, models: Models, rules: Rules, group_id: str) -> None:
        try:
            with content, tempfile.TemporaryDirectory(prefix="groupfaq-", ignore_cleanup_errors=True) as folder:
                path = Path(folder) / "upload"
                with path.open("wb") as file:
                    await asyncio.to_thread(shutil.copyfileobj, content, file)
                history = await asyncio.to_thread(open_history, path, group_id, self.name)
                groups = await asyncio.to_thread(survey, history)
                self.total = groups.total()
                tallies = await import_history(store, models, rules, history, groups, self._advance)
            self.skipped, self.tally = +history.skipped, tallies.get(group_id, Tally())
        except UserError as error:
            self.error = str(error)
        except Exception as error:
            log_failure("An import failed", error)
            self.error = f"{self.name}: the import failed ({type(error).__name__}). The bot's log says where."

    def _advance(self, events: int) -> None:
        self.done += events
