"""What a whole replay kept and said, against the log's labels. docs/evaluation.md defines each figure."""

from collections import Counter
from collections.abc import Iterable, Sequence

from core.outcomes import Answered, Asked, Closed, Outcome
from core.ranker import Status
from core.training.corpus import Chat
from core.training.evaluation.measures import Share, question_scores

_WINDOW = 10


class _Judge:
    """One chat's labels, and what the pipeline made of its messages."""

    def __init__(self, chat: Chat, outcomes: Sequence[Outcome]) -> None:
        self._chat, self._answers = chat, chat.answers()
        self._asked = {chat.head(o.turn.id): o for o in outcomes if isinstance(o, Asked)}
        self._closed = {chat.head(o.asking): o for o in outcomes if isinstance(o, Closed)}
        self._said = [o for o in outcomes if isinstance(o, Answered)]
        places = {turn.id: place for place, turn in enumerate(chat.turns)}
        self._answered = {
            id_ for id_, found in self._answers.items() if any(0 < places[a] - places[id_] <= _WINDOW for a in found)
        }
        published = {id_: closed for id_, closed in self._closed.items() if closed.status is Status.PUBLISHED}
        self._right = {id_ for id_, closed in published.items() if self._is_right(id_, closed.answer)}
        self._wrong = published.keys() - self._right

    def shares(self) -> dict[str, Share]:
        chat = self._chat
        wanted = {id_ for id_ in self._answered if chat.gold[id_].get("question") == "faq"}
        tops = [(id_, self._closed[id_].ranking[:1]) for id_ in wanted & self._closed.keys()]
        firsts = {id_: chat.first_asking(id_) for id_, gold in chat.gold.items() if "same_as" in gold}
        # One whose first asking is not in the log repeats a line of the FAQ file.
        repeats = {id_ for id_, first in firsts.items() if first in self._answered or first not in chat.gold}
        related = [(id_, self._asked[id_].related) for id_ in repeats & self._asked.keys()]
        return {
            "answer_top1": Share(sum(turn.id in self._answers[id_] for id_, top in tops for turn, _ in top), len(tops)),
            "faq_precision": Share(len(self._right), len(self._right) + len(self._wrong)),
            "faq_recall": Share(len(self._right & wanted), len(wanted)),
            **self._speaking("reply", [said for said in self._said if not said.reply.hint], repeats),
            **self._speaking("help", self._said, repeats),
            "related_top3": Share(
                sum(any(self._serves(id_, e.name) for e in top) for id_, top in related), len(related)
            ),
        }

    def _speaking(self, kind: str, said: Sequence[Answered], repeats: set[str]) -> dict[str, Share]:
        askers = [(self._chat.head(one.reply.asking), one.entry.name) for one in said]
        right = {id_ for id_, entry in askers if self._serves(id_, entry)}
        questions = sum("question" in gold for gold in self._chat.gold.values())
        return {
            f"{kind}_precision": Share(len(right), len(said)),
            f"{kind}_coverage": Share(len(right & repeats), len(repeats)),
            f"{kind}_safety": Share(questions - len(said) + len(right), questions),
        }

    def _is_right(self, question: str, answer: Sequence[str]) -> bool:
        """At least half of its messages are answers."""
        good = len(self._answers.get(question, set()) & set(answer))
        return self._chat.is_faq(question) and good > 0 and 2 * good >= len(answer)

    def _serves(self, question: str, entry_name: str) -> bool:
        stored = self._chat.head(entry_name)
        is_repeat = stored != question and self._chat.first_asking(stored) == self._chat.first_asking(question)
        return is_repeat and stored not in self._wrong


def figures(chats: Sequence[Chat], outcomes: Iterable[Outcome]) -> dict[str, tuple[float, int]]:
    """By name, each with the number of cases that it is of. One that has no cases is left out."""
    by_group: dict[str, list[Outcome]] = {chat.name: [] for chat in chats}
    for outcome in outcomes:
        by_group[outcome.group].append(outcome)
    parts: Counter[str] = Counter()
    wholes: Counter[str] = Counter()
    for chat in chats:
        for name, share in _Judge(chat, by_group[chat.name]).shares().items():
            parts[name] += share.part
            wholes[name] += share.whole
    flagged = {(o.group, o.turn.id) for found in by_group.values() for o in found if isinstance(o, Asked)}
    questions = question_scores(chats, flagged)
    return {
        "question_f1": (questions.f1, questions.recall.whole),
        "question_balanced": (questions.balanced, questions.recall.whole + questions.specificity.whole),
        **{name: (parts[name] / whole, whole) for name, whole in wholes.items() if whole},
    }
