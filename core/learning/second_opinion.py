"""A doubtful pair goes to the LLM, whose choice settles it."""

from dataclasses import replace

from core.group import Group
from core.learning.redaction import names_around, redacted
from core.loading import Models
from core.opinions import MAX_CANDIDATES, NONE, Candidate, Opinions, Task
from core.ranker import Status, Verdict
from core.windows.window import Window

# P(it answers) from which a message is a candidate.
_MAY_ANSWER = 0.1


def reconsidered_pair(group: Group, models: Models, opinions: Opinions, window: Window, verdict: Verdict) -> Verdict:
    """An answer that the ranker would send to review becomes a sure one, or none. The holds still apply to it."""
    texts = {turn.id: turn.text for turn in window.candidates if turn.text and turn.id not in verdict.undone}
    # The LLM sees no picture, so it cannot judge an answer that is one.
    if verdict.status is not Status.REVIEW or not verdict.answer or not texts.keys() >= set(verdict.answer):
        return verdict
    others = [id_ for id_, score in verdict.ranking if score >= _MAY_ANSWER and id_ in texts]
    answers = [verdict.answer, *((id_,) for id_ in others if id_ not in verdict.answer)][:MAX_CANDIDATES]
    candidates = [Candidate("\n".join(texts[id_] for id_ in answer)) for answer in answers]
    prompt = redacted(models.reader, Task.PAIR, window.text, candidates, names_around(group, window))
    if not prompt or (choice := opinions.on(prompt)) is None:
        return verdict
    if choice == NONE:
        return replace(verdict, answer=(), status=Status.DROPPED)
    answer = answers[choice - 1]
    ranking = tuple(sorted(verdict.ranking, key=lambda ranked: ranked[0] not in answer))
    return replace(verdict, ranking=ranking, answer=answer, status=Status.PUBLISHED)
