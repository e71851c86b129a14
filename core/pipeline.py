"""The one path from a group's events to its FAQ and replies, for live chat and logs alike. It does no I/O."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from core.chat.commands import parse_command
from core.chat.events import Banned, ChatEvent, Edited, Joined, Recalled, ThumbedDown
from core.chat.message import MAX_TEXT_LENGTH, Kind, Message, placeholder_kind
from core.chat.text import language_of
from core.chat.turn import Turn, make_turn
from core.group import CHAT_LANES, FILE_LANES, RETENTION, Group, Member, Mode, member_key
from core.group.quotes import resolve_quote
from core.learning import withdrawal
from core.learning.closed import learn
from core.learning.notices import heed_notice
from core.loading import Models
from core.outcomes import Asked, Closed, Outcome
from core.ranker import Status, Verdict
from core.recognizer import Reading
from core.replies import feedback, speaking
from core.windows.asking import Asking
from core.windows.window import RECENT_TURNS, Window, answered_at_once, continues, joined, lead_in

GIVE_UP = timedelta(hours=24)
RELATED = 3
# An import matches only the questions that it keeps.
_LIKELY_KEPT = 0.3


@dataclass(frozen=True)
class Rules:
    size: int = 10
    settle: timedelta = timedelta(seconds=600)
    default_mode: Mode = Mode.AUTO
    # An import has windows of its own, beside the live ones, and never replies.
    importing: bool = False
    hint_after: timedelta = timedelta(seconds=120)
    blocked_words: tuple[str, ...] = ()

    @property
    def lanes(self) -> str:
        return FILE_LANES if self.importing else CHAT_LANES


class Pipeline:
    def __init__(self, group: Group, models: Models, rules: Rules, coming: Sequence[ChatEvent] = ()) -> None:
        """The events that are `coming` are read together, which is faster and gives the same scores."""
        self.outcomes: list[Outcome] = []
        self._group, self._models, self._rules = group, models, rules
        self._readings: dict[str, Reading] = {"": Reading()}
        messages = [event for event in coming if isinstance(event, Message) and event.id not in group.seen]
        self._read_ahead(messages)
        if len(messages) > 1:
            group.faq.prepare(models.matcher, list(self._likely_questions(messages)))

    def take(self, event: ChatEvent) -> None:
        if isinstance(event, Message) and event.id in self._group.seen:
            return
        self.advance(event.time)
        match event:
            case Message():
                self._take_message(event)
            case Edited():
                self._take_edit(event.message)
            case Recalled():
                withdrawal.erase(self._group, lambda excerpt: excerpt.id == event.message_id)
            case Banned():
                withdrawal.withdraw_author(self._group, event.member)
            case Joined():
                for key in (member_key(event.member), member_key(event.member, event.member)):
                    self._group.members[key] = replace(self._group.members.get(key, Member()), joined=event.time)
            case ThumbedDown():
                if reply := feedback.reply_by_message(self._group, event.message_id):
                    self.outcomes += feedback.object_to(self._group, reply, event.member, event.from_admin)

    def advance(self, now: datetime) -> None:
        """Do what has fallen due, each thing at its own time, so that it is the same however late this is called."""
        while (asking := min(self._open(), key=due, default=None)) and due(asking) <= now:
            if asking.reply_due:
                self._reply(asking)
            elif due(asking) == asking.settle_due:
                self._group.put_asking(asking := replace(asking, settle_due=None))
                self._close(asking, only_to_publish=True)
            else:
                self._close(asking)

    def finish(self) -> None:
        """The log has ended."""
        for asking in self._open():
            self._close(asking)

    def _take_message(self, message: Message) -> None:
        group = self._group
        group.seen[message.id] = True
        if message.from_bot or message.kind is Kind.SERVICE or parse_command(message.text):
            return
        lane = self._rules.lanes + message.topic
        before = self._before(message)
        turn = self._turn(resolve_quote(group, message), before)
        self._note_profile(message, turn)
        self.outcomes += feedback.take_feedback(group, turn, lane)
        group.add_turn(turn, lane)
        heed_notice(group.faq, self._models.matcher, turn)

        known = group.faq.word_for_word(turn.text)
        repeat = bool(known and known.answer)
        joined_one = self._extend_windows(turn, lane, may_join=not repeat)
        self._take_late_answer(turn)
        if turn.text and not joined_one and (repeat or speaking.asks(group, self._models, turn.text, turn.reading)):
            self._open_window(turn, lane, before, [] if repeat else lead_in(turn, before))
        for asking in self._open(lane):
            if asking.turns_seen >= self._rules.size:
                self._close(asking)

    def _extend_windows(self, turn: Turn, lane: str, may_join: bool) -> bool:
        """Returns whether the turn goes on with an open question."""
        group, joined_one = self._group, False
        for asking in reversed(self._open(lane)):
            parts, between = group.turns_of(asking.parts), group.turns_of(asking.candidates)
            asking = replace(asking, turns_seen=asking.turns_seen + 1)
            if may_join and not joined_one and parts and continues(parts, between, turn):
                joined_one = True
                reply_due = None if asking.id in group.replies else self._reply_due(turn)
                asking = replace(asking, parts=(*asking.parts, turn.id), reply_due=reply_due)
            else:
                asking = replace(asking, candidates=(*asking.candidates, turn.id))
            group.put_asking(replace(asking, settle_due=turn.message.time + self._rules.settle))
        return joined_one

    def _open_window(self, head: Turn, lane: str, before: list[Turn], lead: list[Turn]) -> None:
        group, parts = self._group, [*lead, head]
        asking = Asking(
            id=head.id,
            lane=lane,
            time=head.message.time,
            parts=tuple(part.id for part in parts),
            before=tuple(turn.id for turn in before),
            reply_due=self._reply_due(head),
        )
        group.put_asking(asking)
        group.count(asking.time, questions=1)
        closest = () if self._rules.importing else group.faq.match(self._models.matcher, joined(parts)).closest
        self.outcomes.append(Asked(group.id, head, tuple((group.faq.entries[m.entry], m) for m in closest[:RELATED])))

    def _reply(self, asking: Asking) -> None:
        group, now = self._group, asking.reply_due
        group.put_asking(asking := replace(asking, reply_due=None))
        if now and (window := group.window(asking)):
            mode = group.mode(window.head.message.topic, self._rules.default_mode)
            self.outcomes.append(speaking.consider(group, self._models, asking, window, mode, now))

    def _close(self, asking: Asking, only_to_publish: bool = False) -> None:
        group = self._group
        if asking.reply_due:
            self._reply(asking)
            asking = group.askings[asking.id]
        window = group.window(asking)
        verdict = self._models.ranker.rank(window) if window else None
        if only_to_publish and not (verdict and verdict.status is Status.PUBLISHED):
            return
        group.put_asking(asking := replace(asking, open=False, settle_due=None))
        if window and verdict:
            self._learn(asking, window, verdict)
        else:
            self.outcomes.append(
                Closed(group.id, asking.id, "", (), (), Status.DROPPED, 0, "the question is withdrawn")
            )

    def _take_late_answer(self, turn: Turn) -> None:
        group = self._group
        asking = group.asking_with(turn.message.reply_to)
        if not asking or asking.open or not turn.text or turn.message.time - asking.time > RETENTION:
            return
        # The turns before the question may have been deleted by now, so none of them may count.
        asking = replace(asking, before=(), candidates=(*asking.candidates[: self._rules.size], turn.id))
        if window := group.window(asking):
            verdict = self._models.ranker.rank(answered_at_once(window, turn))
            if verdict.answer and verdict.status is not Status.DROPPED:
                passed_over = ((other.id, 0.0) for other in window.candidates if other.id != turn.id)
                self._learn(asking, window, replace(verdict, ranking=(*verdict.ranking, *passed_over)))

    def _learn(self, asking: Asking, window: Window, verdict: Verdict) -> None:
        group = self._group
        status, reason = learn(group, self._models.matcher, asking, window, verdict)
        ranking = tuple((group.turns[turn_id].turn, score) for turn_id, score in verdict.ranking)
        closed = Closed(group.id, asking.id, window.text, ranking, verdict.answer, status, verdict.confidence, reason)
        self.outcomes.append(closed)

    def _take_edit(self, message: Message) -> None:
        group = self._group
        stored = group.turns.get(message.id)
        if stored and stored.turn.message.text == message.text:
            return
        if stored:
            message = replace(message, time=stored.turn.message.time, reply_to=stored.turn.message.reply_to)
        turn = self._turn(message, self._before(message))
        if stored:
            group.replace_turn(turn)
        if turn.text:
            withdrawal.apply_edit(group, turn)
        else:
            withdrawal.erase(group, lambda excerpt: excerpt.id == message.id)

    def _before(self, message: Message) -> list[Turn]:
        """The lane's latest turns, without those that could be deleted while a window still looks back on them."""
        recent = self._group.turns_of(self._group.recent.get(self._rules.lanes + message.topic, []))
        return [turn for turn in recent if message.time - turn.message.time < RETENTION - GIVE_UP]

    def _turn(self, message: Message, before: list[Turn]) -> Turn:
        member = self._group.member(message.member, message.sender)
        if member.forgotten or member.ignored or len(message.text) > MAX_TEXT_LENGTH:
            return withdrawal.blank_turn(message, anonymous=member.forgotten)
        if kind := placeholder_kind(message.text):
            message = replace(message, kind=kind, text="")
        self._read([message.text])
        return make_turn(message, self._readings[message.text], before)

    def _note_profile(self, message: Message, turn: Turn) -> None:
        profile = self._group.profile
        name = (profile.name if self._rules.importing else "") or message.group_name or profile.name
        language = language_of(turn.text) if turn.reading.is_question else profile.language
        if (name, language) != (profile.name, profile.language):
            self._group.profile = replace(profile, name=name, language=language)

    def _read_ahead(self, messages: list[Message]) -> None:
        group = self._group
        unread = group.turns_of(sorted(group.unread))
        texts = [message.text for message in messages if len(message.text) <= MAX_TEXT_LENGTH]
        self._read([*(turn.message.text for turn in unread), *(text for text in texts if not placeholder_kind(text))])
        group.turns.load(
            {t.id: replace(group.turns[t.id], turn=replace(t, reading=self._readings[t.message.text])) for t in unread}
        )
        group.unread.clear()

    def _likely_questions(self, messages: list[Message]) -> Iterator[str]:
        """A guess at the texts that the matcher will be asked about. A wrong guess only costs time."""
        before: list[Turn] = []
        for message in messages:
            if reading := self._readings.get(message.text):
                turn = make_turn(message, reading, before)
                passed_over = self._rules.importing and reading.is_question and reading.worth < _LIKELY_KEPT
                if reading.question >= speaking.MAYBE_A_QUESTION and turn.text and not passed_over:
                    yield joined([*lead_in(turn, before), turn]) if reading.is_question else turn.text
                before = [*before[1 - RECENT_TURNS :], turn]

    def _read(self, texts: list[str]) -> None:
        if new := [text for text in dict.fromkeys(texts) if text not in self._readings]:
            self._readings.update(zip(new, self._models.recognizer.read(new), strict=True))

    def _reply_due(self, turn: Turn) -> datetime | None:
        return None if self._rules.importing else (turn.message.received or turn.message.time) + speaking.WAIT

    def _open(self, lane: str | None = None) -> list[Asking]:
        ours = (asking for asking in self._group.open_askings() if asking.lane.startswith(self._rules.lanes))
        return [asking for asking in ours if lane in (None, asking.lane)]


def due(asking: Asking) -> datetime:
    """When an open question next needs attention, if nobody speaks."""
    give_up = asking.time + GIVE_UP
    return asking.reply_due or min(asking.settle_due or give_up, give_up)
