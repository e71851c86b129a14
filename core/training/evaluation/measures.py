"""The paper's measures: precision, recall and F1 of questions (table 3), and top-1 of answers (table 5)."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from core.ranker import Ranker
from core.recognizer import Recognizer
from core.training.corpus import Chat
from core.windows.window import RECENT_TURNS, Window

# A group's name and a message's id.
MessageKey = tuple[str, str]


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
    # Of the messages that are no question, those that were not flagged.
    specificity: Share

    @property
    def f1(self) -> float:
        return Share(2 * self.recall.part, self.precision.whole + self.recall.whole).value

    @property
    def balanced(self) -> float:
        return (self.recall.value + self.specificity.value) / 2


@dataclass(frozen=True)
class LabelledWindow:
    window: Window
    # The candidates that are labelled as answers, in chat order.
    answers: tuple[str, ...]


def flagged_by(recognizer: Recognizer, chats: Iterable[Chat]) -> set[MessageKey]:
    return {
        (chat.name, turn.id)
        for chat in chats
        for place, turn in enumerate(chat.turns)
        if recognizer.recognize(turn, chat.turns[max(0, place - RECENT_TURNS) : place]).is_question
    }


def question_scores(chats: Iterable[Chat], flagged: Collection[MessageKey]) -> QuestionScores:
    """A question that is split over several messages counts once, and any of its parts finds it."""
    right = found_in_all = asked = others = 0
    for chat in chats:
        questions = {id_ for id_, gold in chat.gold.items() if "question" in gold}
        # "Have you tried X?" is an answer in a question's form: flagging it is neither right nor wrong.
        suggestions = {t.id for t in chat.turns if "answers" in chat.gold[t.id] and {"?", "？"} & set(t.message.text)}
        found = {chat.head(id_) for id_ in chat.gold if (chat.name, id_) in flagged} - suggestions
        right, found_in_all = right + len(found & questions), found_in_all + len(found)
        asked, others = asked + len(questions), others + len(chat.gold) - len(questions)
    return QuestionScores(Share(right, found_in_all), Share(right, asked), Share(others - found_in_all + right, others))


def answered_windows(chats: Iterable[Chat], size: int) -> list[LabelledWindow]:
    """One for each labelled question with an answer among its next `size` turns, recognised or not."""
    cases = []
    for chat in chats:
        answers = chat.answers()
        for place, head in enumerate(chat.turns):
            window = chat.window(place, size) if "question" in chat.gold[head.id] else None
            if window and (found := tuple(turn.id for turn in window.candidates if turn.id in answers[head.id])):
                cases.append(LabelledWindow(window, found))
    return cases


def top_1(windows: Sequence[LabelledWindow], ranker: Ranker) -> Share:
    """Each question gets one pick, so this is precision, recall and F1 at once, as in the paper."""
    return Share(sum(ranker.rank(case.window).ranking[0][0] in case.answers for case in windows), len(windows))
