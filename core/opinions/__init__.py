"""An LLM's second opinion. It picks one of our candidates by its number, so no word of its own can go anywhere."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Protocol

from core.faq.literal import digest

NONE = 0
MAX_CANDIDATES = 3


class Task(StrEnum):
    # Which stored entry answers the question.
    MATCH = "match"
    # Which message of the chat does.
    PAIR = "pair"


@dataclass(frozen=True, slots=True)
class Candidate:
    answer: str
    # An entry's own.
    question: str = ""


@dataclass(frozen=True, slots=True)
class Prompt:
    task: Task
    question: str
    candidates: tuple[Candidate, ...]

    @property
    def key(self) -> str:
        return digest(repr(self))


class NoOpinion(Exception):
    """The message says why, and holds neither chat nor anything that the endpoint wrote."""


class TooSlow(NoOpinion):
    pass


class Llm(Protocol):
    # Its model and host, as members are told.
    destination: str
    is_local: bool
    timeout_seconds: float

    async def choose(self, prompt: Prompt) -> int:
        """A candidate's number, from 1, or NONE. Raises NoOpinion."""


@dataclass
class Opinions:
    """What the LLM has said so far. The pipeline does no I/O, so it notes here what else it would like to know."""

    # By the prompt's key; None where there is no opinion to be had.
    choices: dict[str, int | None] = field(default_factory=dict)
    wanted: dict[str, Prompt] = field(default_factory=dict)

    def on(self, prompt: Prompt) -> int | None:
        if prompt.key not in self.choices:
            self.wanted[prompt.key] = prompt
        return self.choices.get(prompt.key)
