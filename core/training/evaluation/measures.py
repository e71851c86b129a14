"""The paper's measures: precision, recall and F1 of questions (table 3), and top-1 of answers (table 5)."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from core.chat.turn import Turn
from core.ranker import Ranker
from core.recognizer import Recognizer
from core.training.corpus import Chat
from core.training.evaluation.windows import LabelledWindow, answered_windows, turns_of


@dataclass(frozen=True)
class Share:
    part: int
    whole: int

    @property
    def value(self) -> float:
        return self.part / self.whole if self.whole else 0.0


@dataclass(frozen=True)
class QuestionScores:
    precision: Share
    recall: Share

    @property
    def f1(self) -> float:
        return Share(2 * self.recall.part, self.precision.whole + self.recall.whole).value


@dataclass(frozen=True)
class ReadChat:
    """A labelled chat as one recognizer reads it."""

    chat: Chat
    turns: list[Turn]


def read_chat(chat: Chat, recognizer: Recognizer) -> ReadChat:
    return ReadChat(chat, turns_of(chat, recognizer.read([message.text for message in chat.messages])))


def question_scores(chats: Iterable[ReadChat]) -> QuestionScores:
    """A question that is split over several messages counts once, and any of its parts finds it."""
    right = flagged = asked = 0
    for read in chats:
        gold = read.chat.gold
        questions = {turn.id for turn in read.turns if "question" in gold[turn.id]}
        # "Have you tried X?" is an answer in a question's form: flagging it is neither right nor wrong.
        suggestions = {turn.id for turn in read.turns if "answers" in gold[turn.id] and {"?", "？"} & set(turn.text)}
        found = {read.chat.head(turn.id) for turn in read.turns if turn.reading.is_question} - suggestions
        right, flagged, asked = right + len(found & questions), flagged + len(found), asked + len(questions)
    return QuestionScores(Share(right, flagged), Share(right, asked))


def windows_in(chats: Iterable[ReadChat], size: int) -> list[LabelledWindow]:
    return [window for read in chats for window in answered_windows(read.chat, read.turns, size)]


def top_1(windows: Sequence[LabelledWindow], ranker: Ranker) -> Share:
    """Each question gets one pick, so this is precision, recall and F1 at once, as in the paper."""
    return Share(sum(ranker.rank(case.window).ranking[0][0] in case.answers for case in windows), len(windows))
