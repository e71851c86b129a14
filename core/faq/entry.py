"""An FAQ entry: one question in its wordings, and its answers over time."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from enum import StrEnum

from core.chat.message import Media, placeholder_kind
from core.chat.turn import Turn, placeholder
from core.faq.literal import digest

MAX_WORDINGS = 12
# Stands where the only question to somebody else's answer was withdrawn.
NO_QUESTION = "…"


class Source(StrEnum):
    CHAT = "chat"
    ADMIN = "admin"
    FILE = "file"
    NOTICE = "notice"


class Hold(StrEnum):
    """Why an answer waits for review."""

    UNSURE = "unsure"
    SENSITIVE = "sensitive"
    OWN_CONTACT = "own_contact"
    NEWCOMER_CONTACT = "newcomer_contact"
    CHANGES_CONTACT = "changes_contact"
    REPLACES_ADMIN = "replaces_admin"
    DISPUTED = "disputed"
    AUTHOR_BANNED = "author_banned"
    NEWER_WITHDRAWN = "newer_withdrawn"
    UNFIT = "unfit"
    POINTS_ELSEWHERE = "points_elsewhere"
    CORRECTED = "corrected"
    QUESTION_CONTACT = "question_contact"
    MEMBERS_NOTICE = "members_notice"


@dataclass(frozen=True, slots=True)
class Excerpt:
    """One message's words, copied so that they outlive it. Typed or imported text has no `id`."""

    text: str
    time: datetime
    id: str = ""
    member: str = ""
    sender: str = ""
    link: str = ""
    from_admin: bool = False
    # `text` has a placeholder for each.
    media: tuple[Media, ...] = ()

    @property
    def words(self) -> str:
        """Its text without the placeholder of a picture, file or place."""
        first, _, rest = self.text.partition("\n")
        return rest if placeholder_kind(first) else self.text

    @staticmethod
    def of(turn: Turn) -> "Excerpt":
        message = turn.message
        text = "\n".join(filter(None, [placeholder(message), turn.text]))
        about = (turn.id, turn.member, message.sender, message.link, message.from_admin)
        return Excerpt(text, message.time, *about, message.media)


@dataclass(frozen=True, slots=True)
class Wording:
    parts: tuple[Excerpt, ...]
    # Its text without greeting and back story, where that is shorter.
    title: str = ""

    @property
    def text(self) -> str:
        return " ".join(part.text for part in self.parts if part.text)


@dataclass(frozen=True, slots=True)
class Answer:
    parts: tuple[Excerpt, ...]
    # The id of the message that asked and got this answer, or of the line in an FAQ file.
    asking: str = ""
    source: Source = Source.CHAT
    confidence: float = 1.0
    # An admin wrote or approved it.
    vouched: bool = False
    # It reads as true for a few days only, as "closed for the moment" does.
    passing: bool = False
    # An admin said that it is still true, whatever day it names.
    lasting: bool = False

    @property
    def text(self) -> str:
        return "\n".join(part.text for part in self.parts if part.text)

    @property
    def time(self) -> datetime:
        return self.parts[0].time

    @property
    def author(self) -> str:
        return self.parts[0].sender

    @property
    def media(self) -> tuple[Media, ...]:
        return tuple(media for part in self.parts for media in part.media)

    @property
    def shows_media(self) -> bool:
        """Also where it comes from a log, which holds only the placeholder."""
        return any(part.words != part.text for part in self.parts)

    @property
    def link(self) -> str:
        return self.parts[0].link


@dataclass(frozen=True, slots=True)
class Proposal:
    answer: Answer
    hold: Hold
    # The chat around the question, in order, and the ids of its candidates, best first.
    context: tuple[Excerpt, ...] = ()
    ranking: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Entry:
    """Published if it has an `answer`, in review if it has a `proposal` (it can have both), otherwise unanswered."""

    id: str
    wordings: tuple[Wording, ...]
    last_asked: datetime
    times_asked: int = 1
    answer: Answer | None = None
    proposal: Proposal | None = None
    # Earlier published answers, oldest first.
    history: tuple[Answer, ...] = ()
    confirmed: datetime | None = None
    # When a notice or a remark last said that it has changed.
    noticed: datetime | None = None
    # When a member said so of an admin's answer, which is still given.
    questioned: datetime | None = None
    # For an unanswered question: the published entry that it probably repeats.
    like: str = ""
    # Digests of the questions to which this answer was called wrong, and of the members who called it so.
    refused: tuple[str, ...] = ()
    objectors: tuple[str, ...] = ()
    # The signs of those questions' vectors, by which they are known again in slightly other words.
    refused_signs: tuple[str, ...] = ()

    @property
    def question(self) -> str:
        return self.wordings[0].title or self.wordings[0].text

    @property
    def is_passage(self) -> bool:
        """Whether it is a passage of a notice, which is its own question."""
        answer = self.answer or (self.proposal.answer if self.proposal else None)
        return answer is not None and self.wordings[0].text.split() == answer.text.split()

    @property
    def name(self) -> str:
        """What `replay --json` calls it."""
        return self.answer.asking if self.answer else self.id

    @property
    def last_published(self) -> Answer | None:
        return self.answer or (self.history[-1] if self.history else None)

    @property
    def shown_messages(self) -> list[Excerpt]:
        """Those that asked it, or gave its published or proposed answer."""
        holders: list[Wording | Answer | None] = [*self.wordings, self.answer]
        holders.append(self.proposal.answer if self.proposal else None)
        return [excerpt for holder in filter(None, holders) for excerpt in holder.parts if excerpt.id]

    @property
    def other_candidates(self) -> list[Excerpt]:
        """What a reviewer may pick in place of the proposed answer, best first."""
        if not self.proposal:
            return []
        proposed = {excerpt.id for excerpt in self.proposal.answer.parts}
        others = {
            excerpt.id: excerpt for excerpt in self.proposal.context if excerpt.text and excerpt.id not in proposed
        }
        return [others[excerpt_id] for excerpt_id in self.proposal.ranking if excerpt_id in others]

    @property
    def stamp(self) -> str:
        """Changes with what an admin is shown, so that nobody approves words that they have not seen."""
        shown = [self.wordings[0], self.answer, self.proposal and self.proposal.answer, *self.other_candidates]
        return digest(repr([holder and holder.text for holder in shown]))[:12]

    def map_excerpts(self, change: Callable[[Excerpt], Excerpt]) -> "Entry":
        def changed(answer: Answer) -> Answer:
            return replace(answer, parts=tuple(map(change, answer.parts)))

        if proposal := self.proposal:
            proposal = replace(proposal, answer=changed(proposal.answer), context=tuple(map(change, proposal.context)))
        return replace(
            self,
            wordings=tuple(Wording(tuple(map(change, wording.parts))) for wording in self.wordings),
            answer=self.answer and changed(self.answer),
            history=tuple(map(changed, self.history)),
            proposal=proposal,
        )

    def excerpts(self) -> Iterator[Excerpt]:
        holders: list[Wording | Answer | None] = [*self.wordings, self.answer, *self.history]
        if self.proposal:
            holders.append(self.proposal.answer)
            yield from self.proposal.context
        for holder in filter(None, holders):
            yield from holder.parts
