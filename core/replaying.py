"""A chat log or an FAQ file through the pipeline and into a store, a batch at a time."""

import asyncio
import itertools
from collections import deque
from collections.abc import AsyncIterator, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import partial

from core.cache import remembering
from core.chat.events import ChatEvent, Imported
from core.chat.message import Message
from core.group import Group
from core.learning.closed import take_imported
from core.loading import Models
from core.outcomes import Outcome
from core.pipeline import Pipeline, Rules
from core.store.store import Store

# Long enough to batch the models well; short enough that a running bot seldom commits in between.
_BATCH = 256
_BATCHES_AHEAD = 2


@dataclass
class Step:
    """One committed batch of one group."""

    group: str
    events: int = 0
    new_messages: int = 0
    known_messages: int = 0
    new_pairs: int = 0
    known_pairs: int = 0
    outcomes: list[Outcome] = field(default_factory=list)


async def take_log(
    store: Store,
    models: Models,
    rules: Rules,
    events: Iterable[ChatEvent | Imported],
    now: datetime,
    preloaded: Sequence[Imported] = (),
) -> AsyncIterator[Step]:
    """FAQ lines among the events are published `now`; `preloaded` ones at their group's first message."""
    waiting: dict[str, list[Imported]] = {}
    for pair in preloaded:
        waiting.setdefault(pair.group, []).append(pair)
    groups: dict[str, None] = {}
    models = remembering(models)
    async for batch in _prepared_batches(models, rules, iter(events)):
        by_group: dict[str, list[ChatEvent | Imported]] = {}
        for event in batch:
            by_group.setdefault(event.group, []).append(event)
        for group_id, its_events in by_group.items():
            groups[group_id] = None
            chat = [event for event in its_events if not isinstance(event, Imported)]
            pairs = [(event, now) for event in its_events if isinstance(event, Imported)]
            if chat:
                pairs += [(replace(pair, time=None), chat[0].time) for pair in waiting.pop(group_id, [])]
            take = partial(_take_batch, models, rules, chat, pairs)
            yield replace(await store.update(group_id, take, create=True, events=chat), events=len(its_events))
    for group_id in groups:
        yield await store.update(group_id, partial(_finish, models, rules))


async def _prepared_batches(
    models: Models, rules: Rules, events: Iterator[ChatEvent | Imported]
) -> AsyncIterator[list[ChatEvent | Imported]]:
    """The models read the next batches in other threads, while the caller works on this one."""

    def prepare(batch: list[ChatEvent | Imported]) -> list[ChatEvent | Imported]:
        Pipeline(Group(""), models, rules, [event for event in batch if isinstance(event, Message)])
        return batch

    ahead: deque[asyncio.Future[list[ChatEvent | Imported]]] = deque()
    while batch := await asyncio.to_thread(lambda: list(itertools.islice(events, _BATCH))):
        ahead.append(asyncio.get_running_loop().run_in_executor(None, prepare, batch))
        if len(ahead) > _BATCHES_AHEAD:
            yield await ahead.popleft()
    while ahead:
        yield await ahead.popleft()


def _take_batch(
    models: Models, rules: Rules, chat: list[ChatEvent], pairs: list[tuple[Imported, datetime]], group: Group
) -> Step:
    step = Step(group.id)
    for pair, time in pairs:
        group.profile = replace(group.profile, name=group.profile.name or pair.group_name)
        step.new_pairs += take_imported(group, pair, time)
    step.known_pairs = len(pairs) - step.new_pairs
    pipeline, known = Pipeline(group, models, rules, chat), len(group.seen)
    for event in chat:
        pipeline.take(event)
    group.faq.refresh(models.matcher)
    step.new_messages = len(group.seen) - known
    step.known_messages = sum(isinstance(event, Message) for event in chat) - step.new_messages
    step.outcomes = pipeline.outcomes
    return step


def _finish(models: Models, rules: Rules, group: Group) -> Step:
    pipeline = Pipeline(group, models, rules)
    pipeline.finish()
    group.faq.refresh(models.matcher)
    return Step(group.id, outcomes=pipeline.outcomes)
