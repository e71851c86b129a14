"""A chat log or an FAQ file through the pipeline and into a store, a batch at a time."""

import asyncio
import itertools
import logging
from collections import deque
from collections.abc import AsyncIterator, Iterable, Iterator, Sequence
from contextlib import nullcontext, suppress
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import partial

from core.chat.events import ChatEvent, Imported, in_zone
from core.chat.message import Message
from core.errors import UserError
from core.group import Group
from core.importing import Importer
from core.learning.imported import take_imported
from core.learning.withdrawal import without_forgotten
from core.loading import Models
from core.opinions import Opinions
from core.opinions.consulting import update_with_opinions
from core.outcomes import Asked, Outcome
from core.pipeline import Pipeline, Rules
from core.recovery import FailsAlone, take_alone
from core.store.store import Store

# One commit. The models remember their results for a few batches.
_BATCH = 256
_BATCHES_AHEAD = 2
# A running bot waits for one commit of an import into its group.
_BESIDE_THE_BOT = 32

log = logging.getLogger(__name__)


@dataclass
class Step:
    """One committed batch of one group."""

    group: str
    events: int = 0
    new_messages: int = 0
    known_messages: int = 0
    new_pairs: int = 0
    known_pairs: int = 0
    # Events on which a model failed.
    failed: int = 0
    outcomes: list[Outcome] = field(default_factory=list)


@dataclass
class _Batch:
    group: str
    # Before the known messages were left out.
    size: int
    events: Sequence[ChatEvent | Imported]

    @property
    def chat(self) -> list[ChatEvent]:
        return [event for event in self.events if not isinstance(event, Imported)]

    def split(self, size: int) -> list["_Batch"]:
        parts = [self.events[start : start + size] for start in range(0, len(self.events), size)] or [[]]
        left_out = self.size - len(self.events)
        return [_Batch(self.group, len(part) + (0 if n else left_out), part) for n, part in enumerate(parts)]


async def take_log(
    store: Store,
    models: Models,
    rules: Rules,
    events: Iterable[ChatEvent | Imported],
    now: datetime,
    preloaded: Sequence[Imported] = (),
    importer: Importer | None = None,
) -> AsyncIterator[Step]:
    """FAQ lines among the events are published `now`; `preloaded` ones at their group's first message.

    Without an `importer`, the messages keep the log's own ids.
    """
    if models.consultant and not models.consultant.llm.is_local:
        log.warning("llm: not used for a file, since it is on another machine and nobody in a file can be told")
    waiting: dict[str, list[Imported]] = {}
    for pair in preloaded:
        waiting.setdefault(pair.group, []).append(replace(pair, time=None))
    run = _Run(store, models, rules, now, importer)
    groups: dict[str, None] = {}
    async for batch in run.prepared(iter(events)):
        groups[batch.group] = None
        if (chat := batch.chat) and (pairs := waiting.pop(batch.group, [])):
            async for step in replace(run, now=chat[0].time).take(_Batch(batch.group, 0, pairs)):
                yield step
        for part in batch.split(_BESIDE_THE_BOT if run.is_live(batch.group) else _BATCH):
            async for step in run.take(part):
                yield step
    for group_id in groups:
        # A file that brought nothing must not judge the last one's open windows again.
        if not importer or importer.groups[group_id].has_new_chat:
            async for step in run.take(_Batch(group_id, 0, []), last=True):
                yield step


@dataclass(frozen=True)
class _Run:
    store: Store
    models: Models
    rules: Rules
    now: datetime
    importer: Importer | None

    def is_live(self, group_id: str) -> bool:
        return bool(self.importer and self.importer.groups[group_id].is_live)

    async def prepared(self, events: Iterator[ChatEvent | Imported]) -> AsyncIterator[_Batch]:
        """The next batches are rehearsed in other threads, while the caller works on this one."""
        ahead: deque[asyncio.Future[list[_Batch]]] = deque()
        while read := await asyncio.to_thread(lambda: list(itertools.islice(events, _BATCH))):
            by_group: dict[str, list[ChatEvent | Imported]] = {}
            for event in read:
                by_group.setdefault(event.group, []).append(event)
            batches = [await self._admitted(_Batch(id_, len(its), its)) for id_, its in by_group.items()]
            ahead.append(asyncio.get_running_loop().run_in_executor(None, self._rehearse, batches))
            if len(ahead) > _BATCHES_AHEAD:
                for batch in await ahead.popleft():
                    yield batch
        while ahead:
            for batch in await ahead.popleft():
                yield batch

    async def take(self, batch: _Batch, last: bool = False) -> AsyncIterator[Step]:
        async def commit() -> Step:
            update = partial(self.store.update, batch.group, create=True, events=batch.chat)
            change = partial(self._take, batch, last)
            return await update_with_opinions(self.models.consultant, self.store.database, update, change, live=False)

        try:
            alone = len(batch.events) <= 1
            steps = [await (take_alone(self.store, self.models, batch.group, commit) if alone else commit())]
        except UserError:
            raise
        except FailsAlone:
            steps = [Step(batch.group, batch.size, failed=len(batch.events))]
        except Exception:
            steps = [step for part in batch.split((len(batch.events) + 1) // 2) async for step in self.take(part)]
        for step in steps:
            yield step

    async def _admitted(self, batch: _Batch) -> _Batch:
        if not self.importer:
            return batch
        pairs = [event for event in batch.events if isinstance(event, Imported)]
        return replace(batch, events=[*pairs, *await self.importer.admit(batch.group, batch.chat)])

    def _rehearse(self, batches: list[_Batch]) -> list[_Batch]:
        """Takes each into an empty group, which is thrown away. The models remember what they have worked out."""
        # A failure comes again when the batch is taken, and is dealt with there.
        with suppress(Exception):
            for batch in batches:
                outcomes = replace(self, importer=None)._take(batch, False, Group(batch.group), None).outcomes
                # The real group has entries to compare them with.
                for asked in (one for one in outcomes if isinstance(one, Asked) and not self.rules.importing):
                    self.models.matcher.embed(asked.turn.text)
        return batches

    def _take(self, batch: _Batch, last: bool, group: Group, opinions: Opinions | None) -> Step:
        chat = [in_zone(event, group.zone) for event in batch.chat]
        ids = [event.id for event in chat if isinstance(event, Message)]
        new = len(set(ids) - group.seen.keys())
        step = Step(group.id, batch.size, new_messages=new, known_messages=len(ids) - new)
        with self.importer.recording(group, chat) if self.importer else nullcontext():
            for line in (event for event in batch.events if isinstance(event, Imported)):
                group.profile = replace(group.profile, name=group.profile.name or line.group_name)
                pair = without_forgotten(group, in_zone(line, group.zone))
                is_new = bool(pair and take_imported(group, pair, group.local(self.now)))
                step.new_pairs, step.known_pairs = step.new_pairs + is_new, step.known_pairs + (not is_new)
            pipeline = Pipeline(group, self.models, self.rules, opinions)
            for event in chat:
                pipeline.take(event)
            if last:
                pipeline.finish()
            group.faq.refresh(self.models.matcher)
        step.outcomes = pipeline.outcomes
        return step
