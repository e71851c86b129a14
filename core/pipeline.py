"""The one path from a group's events to its FAQ and replies: recognize, window, rank, learn, match, reply."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from core.chat.commands import is_command
from core.chat.events import Banned, ChatEvent, Edited, Joined, Pinned, Recalled, ThumbedDown, ThumbedUp
from core.chat.message import Kind, Message
from core.chat.text import language_of
from core.chat.turn import Turn
from core.group import CHAT_LANES, FILE_LANES, RETENTION, Group, Member, Mode, member_key
from core.group.quotes import resolve_quote
from core.learning import intake, withdrawal
from core.learning.closed import learn
from core.learning.corrections import heed_reply_to_answer
from core.learning.notices import heed_statement
from core.loading import Models
from core.opinions import Opinions
from core.opinions.doubts import reconsidered_pair
from core.outcomes import Asked, Closed, Outcome
from core.ranker import Status, Verdict
from core.recognizer import Prediction
from core.replies import feedback, finding, shared, speaking
from core.windows.asking import Asking, extended, opened
from core.windows.timers import GIVE_UP, due
from core.windows.window import Window, answered_at_once, follows_on, joined, may_continue

RELATED = 3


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

    def manners(self, group: Group, topic: str = "") -> speaking.Manners:
        return speaking.Manners(group.mode(topic, self.default_mode), self.hint_after, self.blocked_words)


class Pipeline:
    def __init__(self, group: Group, models: Models, rules: Rules, opinions: Opinions | None = None) -> None:
        self.outcomes: list[Outcome] = []
        self._group, self._models, self._rules, self._opinions = group, models, rules, opinions

    def take(self, event: ChatEvent) -> None:
        group, models, blocked = self._group, self._models, self._rules.blocked_words
        if isinstance(event, Message) and event.id in group.seen:
            return
        self.advance(event.time)
        match event:
            case Message():
                group.seen[event.id] = True
                if not (event.from_bot or event.kind is Kind.SERVICE or is_command(event)):
                    self._take_turn(resolve_quote(group, event))
            case Edited():
                intake.take_edit(group, models, event.message, self._before(event.message), blocked)
            case Pinned():
                intake.take_pin(group, models, event, blocked)
            case Recalled():
                withdrawal.erase(group, lambda excerpt: excerpt.id == event.message_id)
            case Banned():
                withdrawal.withdraw_author(group, event.member)
            case Joined():
                for key in (member_key(event.member), member_key(event.member, event.member)):
                    group.members[key] = replace(group.members.get(key, Member()), joined=event.time)
            case ThumbedDown() | ThumbedUp():
                self.outcomes += feedback.take_reaction(group, models, event)

    def advance(self, now: datetime) -> None:
        """Do what has fallen due, each thing at its own time, so that it is the same however late this is called."""
        while (asking := min(self._open(), key=due, default=None)) and due(asking) <= now:
            if due(asking) in (asking.reply_due, asking.hint_due):
                self._reply(asking)
            elif due(asking) == asking.settle_due:
                self._rank(replace(asking, settle_due=None), only_if_sure=True)
            else:
                self._rank(replace(asking, open=False))

    def finish(self) -> None:
        """The log has ended. An import's windows stay open, since the next export may hold their answers."""
        while waiting := [asking for asking in self._open() if asking.reply_due or asking.hint_due]:
            self._reply(min(waiting, key=due))
        for asking in self._open():
            self._rank(replace(asking, open=self._rules.importing, settle_due=None))

    def _take_turn(self, message: Message) -> None:
        group, models = self._group, self._models
        if not message.topic and (quoted := group.turn(message.reply_to)):
            message = replace(message, topic=quoted.message.topic)
        lane, before = self._rules.lanes + message.topic, self._before(message)
        turn = intake.kept_turn(group, message, before, self._rules.blocked_words)
        self.outcomes += feedback.take_feedback(group, models, turn, lane)
        prediction = self._recognize(turn, before)
        if prediction.stands_alone or prediction.continues:
            turn = intake.as_question(models, turn)
        group.add_turn(turn, lane)
        self._note_profile(turn, prediction)
        if not self._extend_windows(turn, lane, prediction):
            if prediction.is_question:
                self._open_window(turn, lane, before, prediction)
            elif turn.text:
                heed_statement(group, models, turn)
        self._take_late_reply(turn)
        for asking in self._open(lane):
            self._close_if_full(asking)

    def _recognize(self, turn: Turn, before: list[Turn]) -> Prediction:
        if not turn.text or intake.is_for_another_bot(turn):
            return Prediction()
        prediction = self._models.recognizer.recognize(turn, before)
        if finding.repeats_word_for_word(self._group, turn.text):
            return replace(prediction, is_question=True, continues=False)
        return replace(prediction, is_question=finding.asks(self._group, self._models, turn.text, prediction))

    def _extend_windows(self, turn: Turn, lane: str, prediction: Prediction) -> bool:
        """Returns whether the turn goes on with an open question."""
        group, has_joined = self._group, False
        may_join = prediction.continues or (prediction.is_question and not prediction.stands_alone)
        for asking in reversed(self._open(lane)):
            window = group.window(asking) if may_join and not has_joined else None
            if joins := bool(window and may_continue(window, turn)):
                has_joined = True
                reply_due = None if asking.id in group.replies else self._reply_due(turn)
                asking = replace(asking, reply_due=reply_due, hint_due=None)
            group.put_asking(replace(extended(asking, turn, joins), settle_due=turn.message.time + self._rules.settle))
        return has_joined

    def _open_window(self, head: Turn, lane: str, before: list[Turn], prediction: Prediction) -> None:
        group, lead_in = self._group, []
        if prediction.continues and before and follows_on(before[-1], head) and not group.turns[before[-1].id].asking:
            group.replace_turn(first := intake.as_question(self._models, before[-1]))
            lead_in = [first]
        group.put_asking(replace(opened(head, lead_in, before, lane), reply_due=self._reply_due(head)))
        group.count(head.message.time, questions=1)
        text = joined([*lead_in, head])
        matcher, now = self._models.matcher, head.message.time
        related = [] if self._rules.importing else shared.search(group, matcher, text, RELATED, now)
        self.outcomes.append(Asked(group.id, head, prediction, tuple(related)))

    def _close_if_full(self, asking: Asking) -> None:
        """A window on which the bot may still speak waits for that, so as to see who helps meanwhile."""
        if asking.turns_seen >= self._rules.size and not (asking.reply_due or asking.hint_due):
            self._rank(replace(asking, open=False))

    def _rank(self, asking: Asking, only_if_sure: bool = False) -> None:
        """Stores the asking as given, and judges it if anything has been said since it last was."""
        group, room = self._group, self._rules.size
        group.put_asking(asking)
        if asking.judged == asking.turns_seen:
            return
        if window := group.window(asking):
            window = window.with_first(room - len(asking.parts) + asking.parts.index(asking.id) + 1)
            verdict = self._verdict(asking, window)
            if not only_if_sure or verdict.status is Status.PUBLISHED or verdict.undone:
                self._learn(asking, window, verdict)
        elif not only_if_sure and asking.judged is None:
            self.outcomes.append(
                Closed(group.id, asking.id, "", (), (), Status.DROPPED, 0, "the question is withdrawn")
            )

    def _verdict(self, asking: Asking, window: Window) -> Verdict:
        verdict = self._models.ranker.rank(window)
        if self._opinions and not asking.answer:
            return reconsidered_pair(self._group, self._models, self._opinions, window, verdict)
        return verdict

    def _take_late_reply(self, turn: Turn) -> None:
        """A turn that quotes an answer, or a question whose window has closed."""
        group = self._group
        heed_reply_to_answer(group, self._models, turn)
        asking = group.asking_with(turn.message.reply_to)
        if not asking or asking.open or turn.message.time - asking.time > RETENTION:
            return
        # The turns before the question may have been deleted by now, so none of them may count.
        asking = replace(asking, before=(), candidates=(*asking.candidates[: self._rules.size], turn.id))
        if window := group.window(asking):
            answer = [other for other in window.candidates if other.id in asking.answer]
            verdict = self._verdict(asking, answered_at_once(window, answer, turn))
            if turn.id in verdict.answer and verdict.status is not Status.DROPPED:
                passed_over = ((other.id, 0.0) for other in window.candidates if other.id not in dict(verdict.ranking))
                self._learn(asking, window, replace(verdict, ranking=(*verdict.ranking, *passed_over)))

    def _learn(self, asking: Asking, window: Window, verdict: Verdict) -> None:
        group, models = self._group, self._models
        is_unanswered = verdict.status is Status.DROPPED and not asking.answer
        if is_unanswered and finding.is_answered_by_sharing(group, models.matcher, asking.id, window.text, asking.time):
            status, reason = Status.DROPPED, "a repeat of a shared entry, with no new answer"
        else:
            status, reason = learn(group, models, asking, window, verdict)
        group.put_asking(asking := replace(group.askings[asking.id], judged=asking.turns_seen))
        ranking = tuple((group.turns[turn_id].turn, score) for turn_id, score in verdict.ranking)
        answer = asking.answer if asking.answer and status is Status.PUBLISHED else verdict.answer
        self.outcomes.append(
            Closed(group.id, asking.id, window.text, ranking, answer, status, verdict.confidence, reason)
        )

    def _reply(self, asking: Asking) -> None:
        group, now, is_hint = self._group, due(asking), asking.reply_due is None
        group.put_asking(asking := replace(asking, reply_due=None, hint_due=None))
        if window := group.window(asking):
            manners = self._rules.manners(group, window.head.message.topic)
            outcome = speaking.consider(group, self._models, asking, window, manners, now, is_hint, self._opinions)
            self.outcomes.append(outcome)
        self._close_if_full(group.askings[asking.id])

    def _reply_due(self, turn: Turn) -> datetime | None:
        message = turn.message
        return None if self._rules.importing or message.missed else (message.received or message.time) + speaking.WAIT

    def _before(self, message: Message) -> list[Turn]:
        """The lane's latest turns, without those that could be deleted while a window still looks back on them."""
        recent = self._group.turns_of(self._group.recent.get(self._rules.lanes + message.topic, []))
        return [turn for turn in recent if message.time - turn.message.time < RETENTION - GIVE_UP]

    def _note_profile(self, turn: Turn, prediction: Prediction) -> None:
        profile = self._group.profile
        name = (profile.name if self._rules.importing else "") or turn.message.group_name or profile.name
        language = language_of(turn.text) if prediction.is_question else profile.language
        if (name, language) != (profile.name, profile.language):
            self._group.profile = replace(profile, name=name, language=language)

    def _open(self, lane: str | None = None) -> list[Asking]:
        ours = (asking for asking in self._group.open_askings() if asking.lane.startswith(self._rules.lanes))
        return [asking for asking in ours if lane in (None, asking.lane)]
