"""Staying connected to a platform, and telling how that goes without giving away a secret."""

import asyncio
import logging
import random
from abc import ABC, abstractmethod
from collections.abc import AsyncGenerator, Iterable, Iterator, Mapping, Sequence
from contextlib import aclosing, contextmanager

from adapters.base import Event, Finding
from core.errors import UserError

FIRST_RETRY_SECONDS = 1.0
LAST_RETRY_SECONDS = 60.0
# The longest that a connected adapter goes without a batch.
QUIET_SECONDS = 20
_MAX_REASON_LENGTH = 200

# These log URLs, headers and whole messages, and so tokens, proxy passwords and chat text.
_TALKATIVE_LIBRARIES = ("telegram", "httpx", "httpcore", "websockets", "grpclib", "hpack")

log = logging.getLogger(__name__)


class Interrupted(Exception):
    """The connection is of no use for now. The text says why, and the cure."""


class Connection(ABC):
    """The part of an adapter that reconnects, and keeps `state`."""

    name: str

    def __init__(self, secrets: Iterable[str]) -> None:
        self.state = Finding(False, "connecting")
        self._secrets = sorted(filter(None, secrets), key=len, reverse=True)
        for library in _TALKATIVE_LIBRARIES:
            logging.getLogger(library).setLevel(logging.CRITICAL + 1)

    @abstractmethod
    def _listen(self) -> AsyncGenerator[Sequence[Event]]:
        """Connect once, and yield batches until that connection fails."""

    @abstractmethod
    def _trouble(self, error: Exception) -> str:
        """What the operator should know about a failure. Raises UserError where trying again cannot help."""

    @abstractmethod
    async def _findings(self) -> list[Finding]: ...

    async def events(self) -> AsyncGenerator[Sequence[Event]]:
        clock = asyncio.get_running_loop().time
        pause = FIRST_RETRY_SECONDS
        while True:
            began = clock()
            try:
                async with aclosing(self._listen()) as batches:
                    async for batch in batches:
                        yield batch
            except Exception as error:
                try:
                    self._report(Finding(False, self._explain(error)))
                except UserError as hopeless:
                    self.state = Finding(False, str(hopeless))
                    raise hopeless from None
            if clock() - began > LAST_RETRY_SECONDS:
                pause = FIRST_RETRY_SECONDS
            await asyncio.sleep(pause * random.uniform(0.75, 1))
            pause = min(pause * 2, LAST_RETRY_SECONDS)

    async def check(self) -> list[Finding]:
        try:
            try:
                return await self._findings()
            except Exception as error:
                return [Finding(False, self._explain(error))]
        except UserError as hopeless:
            return [Finding(False, str(hopeless))]

    def _explain(self, error: Exception) -> str:
        if isinstance(error, UserError):
            raise error
        return str(error) if isinstance(error, Interrupted) else self._trouble(error)

    def _report(self, state: Finding) -> None:
        if state != self.state:
            log.log(logging.INFO if state.ok else logging.WARNING, "%s: %s", self.name, state.text)
        self.state = state

    def _reason(self, error: Exception) -> str:
        """A library's error as a short line that is safe to show."""
        reason = str(error) or type(error).__name__
        for secret in self._secrets:
            reason = reason.replace(secret, "***")
        return " ".join(reason.split())[:_MAX_REASON_LENGTH].rstrip(" .:")


@contextmanager
def skipping_unreadable(platform: str) -> Iterator[None]:
    """One malformed event must not end the stream. The error's own text may quote the chat, so it is not logged."""
    try:
        yield
    except Exception as error:
        log.warning("%s: skipped an event that could not be read (%s)", platform, type(error).__name__)


def listed_group_findings(platform: str, names: Mapping[str, str], listed: Sequence[str]) -> list[Finding]:
    """For a personal account: each of its groups by id, so that the operator can list it."""
    findings = [
        Finding(True, f"group {group} ({name}) is {'served' if group in listed else 'not listed'}")
        for group, name in names.items()
    ]
    for group in listed:
        if group not in names:
            findings.append(Finding(False, f"the account is not in group {group}. Mend the id in {platform}.groups"))
    if not listed:
        findings.append(Finding(False, f"no group is served. Put the ids that you want in {platform}.groups"))
    return findings
