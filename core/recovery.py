"""Telling whose fault a failure is: the models', a window's, or that of the one event at hand."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from typing import TypeVar

from core.chat.message import Message
from core.errors import UserError
from core.group import Group
from core.guarded import log_failure
from core.loading import Models
from core.pipeline import Pipeline, Rules
from core.store.store import Store

Result = TypeVar("Result")

_TRIES = 3
_PLAIN_CHAT = ("请问物业办公室几点上班？", "物业早上八点半上班，下午五点半下班", "物业办公室是几点开始上班啊")


class ModelsFailing(UserError):
    def __init__(self) -> None:
        super().__init__(
            "The models are failing, perhaps for want of memory. No message is lost. Run `groupfaq doctor`."
        )


class FailsAlone(Exception):
    """The event cannot be taken, while others can."""


async def take_alone(store: Store, models: Models, group_id: str, take: Callable[[], Awaitable[Result]]) -> Result:
    """Try `take`, of at most one event, a few times."""
    for tries_left in reversed(range(_TRIES)):
        try:
            return await take()
        except UserError:
            raise
        except Exception as error:
            try:
                await asyncio.to_thread(exercise, models)
                await store.update(group_id, partial(_abandon_failing_windows, models), create=True)
            except UserError:
                raise
            except Exception as failure:
                log_failure("The models failed", failure)
                raise ModelsFailing from None
            if not tries_left:
                log_failure(f"Set aside an event in group {group_id}", error)
    raise FailsAlone


def exercise(models: Models) -> None:
    """Put every model to work on a chat that is known to be harmless."""
    group, now = Group(""), datetime.now(UTC)
    pipeline = Pipeline(group, models, Rules())
    # New texts each time, since the models remember their results.
    asked, answered, reworded = (f"{text} {now.microsecond}" for text in _PLAIN_CHAT)
    pipeline.take(Message(group="", id="1", time=now, sender="a", text=asked))
    pipeline.take(Message(group="", id="2", time=now, sender="b", text=answered, reply_to="1"))
    pipeline.finish()
    group.faq.match(models.matcher, reworded)


def _abandon_failing_windows(models: Models, group: Group) -> None:
    """A window that can never close would otherwise fail every later message."""
    group.faq.refresh(models.matcher)
    for asking in group.open_askings():
        try:
            if window := group.window(asking):
                models.ranker.rank(window)
                group.faq.match(models.matcher, window.text)
        except Exception as error:
            exercise(models)
            log_failure(f"Gave up question {asking.id} in group {group.id}", error)
            group.put_asking(replace(asking, open=False, reply_due=None, hint_due=None, settle_due=None))
