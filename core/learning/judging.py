"""Ranks a question's window, and has the FAQ learn from the verdict."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from core.chat.turn import Turn
from core.group import RETENTION, Group
from core.learning.closed import learn
from core.learning.second_opinion import reconsidered_pair
from core.loading import Models
from core.opinions import Opinions
from core.outcomes import Closed
from core.ranker import Status, Verdict
from core.windows.asking import Asking
from core.windows.buffer import Buffer
from core.windows.window import Window, answered_at_once


@dataclass(frozen=True)
class Judge:
    group: Group
    models: Models
    windows: Buffer
    opinions: Opinions | None
    # Whether another group's shared entry answers a question.
    is_answered_elsewhere: Callable[[Asking, Window], bool]

    def judge(self, asking: Asking, only_if_sure: bool = False) -> list[Closed]:
        """Stores the asking as given, and judges it if anything has been said since it last was."""
        self.group.put_asking(asking)
        if asking.judged == asking.turns_seen:
            return []
        if not (window := self.windows.window(asking)):
            withdrawn = Closed(self.group.id, asking.id, "", (), (), Status.DROPPED, 0, "the question is withdrawn")
            return [] if only_if_sure or asking.judged is not None else [withdrawn]
        verdict = self._rank(asking, window)
        if only_if_sure and verdict.status is not Status.PUBLISHED and not verdict.undone:
            return []
        return [self._learn(asking, window, verdict)]

    def heed_corrections(self, lane: str) -> list[Closed]:
        """An answer that was published early is taken down as soon as a turn undoes it."""
        windows = [(asking, self.windows.window(asking)) for asking in self.windows.open(lane) if asking.answer]
        verdicts = [(asking, window, self.models.ranker.rank(window)) for asking, window in windows if window]
        return [self._learn(*case) for case in verdicts if set(case[2].undone) & set(case[0].answer)]

    def judge_late_answer(self, turn: Turn) -> list[Closed]:
        """For a turn that quotes a question whose window has closed."""
        asking = self.group.asking_with(turn.message.reply_to)
        if not asking or asking.open or turn.message.time - asking.time > RETENTION:
            return []
        # The turns before the question may have been deleted by now, so none of them may count.
        asking = replace(asking, before=(), candidates=(*asking.candidates[: self.windows.size], turn.id))
        if not (window := self.group.window(asking)):
            return []
        answer = [other for other in window.candidates if other.id in asking.answer]
        verdict = self._rank(asking, answered_at_once(window, answer, turn))
        if turn.id not in verdict.answer or verdict.status is Status.DROPPED:
            return []
        passed_over = ((other.id, 0.0) for other in window.candidates if other.id not in dict(verdict.ranking))
        return [self._learn(asking, window, replace(verdict, ranking=(*verdict.ranking, *passed_over)))]

    def _rank(self, asking: Asking, window: Window) -> Verdict:
        verdict = self.models.ranker.rank(window)
        if self.opinions and not asking.answer:
            return reconsidered_pair(self.group, self.models, self.opinions, window, verdict)
        return verdict

    def _learn(self, asking: Asking, window: Window, verdict: Verdict) -> Closed:
        group = self.group
        if verdict.status is Status.DROPPED and not asking.answer and self.is_answered_elsewhere(asking, window):
            status, reason = Status.DROPPED, "a repeat of a shared entry, with no new answer"
        else:
            status, reason = learn(group, self.models, asking, window, verdict)
        asking = replace(group.askings[asking.id], judged=asking.turns_seen)
        group.put_asking(asking)
        ranking = tuple((group.turns[turn_id].turn, score) for turn_id, score in verdict.ranking)
        answer = asking.answer if asking.answer and status is Status.PUBLISHED else verdict.answer
        return Closed(group.id, asking.id, window.text, ranking, answer, status, verdict.confidence, reason)
