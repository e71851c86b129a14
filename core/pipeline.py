"""The one path from a group's events to its FAQ and replies: recognize, window, rank, learn, match, reply."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import partial

from core.chat.commands import is_command
from core.chat.events import ChatEvent, ThumbedDown, ThumbedUp
from core.chat.message import Kind, Message
from core.chat.turn import Turn
from core.group import CHAT_LANES, FILE_LANES, Group, Mode
from core.learning import intake
from core.learning.corrections import heed_reply_to_answer
from core.learning.judging import Judge
from core.learning.notices import heed_statement
from core.loading import Models
from core.opinions import Opinions
from core.outcomes import Asked, Outcome
from core.recognizer import Prediction
from core.replies import feedback, finding, shared, speaking
from core.windows.asking import Asking
from core.windows.buffer import Buffer
from core.windows.timers import due
from core.windows.window import joined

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
        self._windows = Buffer(group, rules.lanes, rules.size, rules.settle)
        answered_elsewhere = partial(finding.is_answered_by_sharing, group, models.matcher)
        self._judge = Judge(group, models, self._windows, opinions, answered_elsewhere)

    def take(self, event: ChatEvent) -> None:
        group = self._group
        if isinstance(event, Message) and event.id in group.seen:
            return
        self.advance(event.time)
        if isinstance(event, Message):
            group.seen[event.id] = True
            if not (event.from_bot or event.kind is Kind.SERVICE or is_command(event)):
                self._take_message(intake.placed(group, event))
        elif isinstance(event, ThumbedDown | ThumbedUp):
            self.outcomes += feedback.take_reaction(group, self._models, event)
        else:
            intake.take_change(group, self._models, event, self._rules.lanes, self._rules.blocked_words)

    def advance(self, now: datetime) -> None:
        """Do what has fallen due, each thing at its own time, so that it is the same however late this is called."""
        while asking := self._windows.next_due(now):
            if due(asking) in (asking.reply_due, asking.hint_due):
                self._match_and_reply(asking)
            elif due(asking) == asking.settle_due:
                self.outcomes += self._judge.judge(replace(asking, settle_due=None), only_if_sure=True)
            else:
                self.outcomes += self._judge.judge(replace(asking, open=False))

    def finish(self) -> None:
        """The log has ended. An import's windows stay open, since the next export may hold their answers."""
        while waiting := [asking for asking in self._windows.open() if asking.awaits_bot]:
            self._match_and_reply(min(waiting, key=due))
        for asking in self._windows.open():
            self.outcomes += self._judge.judge(replace(asking, open=self._rules.importing, settle_due=None))

    def _take_message(self, message: Message) -> None:
        group, models, rules = self._group, self._models, self._rules
        lane = rules.lanes + message.topic
        before = intake.turns_before(group, message, lane)
        turn = intake.kept_turn(group, message, before, rules.blocked_words)
        self.outcomes += feedback.take_feedback(group, models, turn, lane)
        prediction = self._recognize(turn, before)
        turn = intake.add_turn(group, models, turn, lane, prediction, rules.importing)
        self._window(turn, before, lane, prediction)
        heed_reply_to_answer(group, models, turn)
        self.outcomes += self._judge.judge_late_answer(turn) + self._judge.heed_corrections(lane)
        self._rank_and_learn(lane)

    def _recognize(self, turn: Turn, before: list[Turn]) -> Prediction:
        if not turn.text or intake.is_for_another_bot(turn):
            return Prediction()
        prediction = self._models.recognizer.recognize(turn, before)
        if finding.repeats_word_for_word(self._group, turn.text):
            return replace(prediction, is_question=True, continues=False)
        if self._rules.importing:
            return prediction
        return replace(prediction, is_question=finding.asks(self._group, self._models, turn.text, prediction))

    def _window(self, turn: Turn, before: list[Turn], lane: str, prediction: Prediction) -> None:
        """The turn goes on with an open question, opens a window of its own, or is a statement."""
        group, message, importing = self._group, turn.message, self._rules.importing
        reply_due = None if importing or message.missed else (message.received or message.time) + speaking.WAIT
        may_join = prediction.continues or (prediction.is_question and not prediction.stands_alone)
        if continued := self._windows.extend(turn, lane, may_join):
            if continued.id not in group.replies:
                group.put_asking(replace(continued, reply_due=reply_due, hint_due=None))
        elif prediction.is_question:
            parts = [*intake.lead_in(group, self._models, turn, before, prediction), turn]
            self._windows.start(parts, before, lane, reply_due)
            group.count(message.time, questions=1)
            matcher = self._models.matcher
            related = [] if importing else shared.search(group, matcher, joined(parts), RELATED, message.time)
            self.outcomes.append(Asked(group.id, turn, prediction, tuple(related)))
        elif turn.text:
            heed_statement(group, self._models, turn)

    def _rank_and_learn(self, lane: str) -> None:
        for asking in self._windows.full(lane):
            self.outcomes += self._judge.judge(replace(asking, open=False))

    def _match_and_reply(self, asking: Asking) -> None:
        group, now, is_hint = self._group, due(asking), asking.reply_due is None
        asking = replace(asking, reply_due=None, hint_due=None)
        group.put_asking(asking)
        if window := group.window(asking):
            manners = self._rules.manners(group, window.head.message.topic)
            outcome = speaking.consider(group, self._models, asking, window, manners, now, is_hint, self._opinions)
            self.outcomes.append(outcome)
        self._rank_and_learn(asking.lane)
