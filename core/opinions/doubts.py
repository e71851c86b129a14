"""Which decisions are doubtful enough for a second opinion, and what the opinion changes."""

from collections.abc import Callable
from dataclasses import replace

from core.faq.entry import Entry
from core.group import Group
from core.loading import Models
from core.opinions import NONE, Candidate, Opinions, Task
from core.opinions.redaction import names_around, redacted
from core.ranker import Status, Verdict
from core.replies.finding import Found
from core.windows.window import Window

_CANDIDATES = 3
# The share of a hint's threshold from which a match is a candidate.
_SHARE_OF_LIKELY = 0.5
# P(it answers) from which a message is.
_MAY_ANSWER = 0.1


def reconsidered_match(
    group: Group, models: Models, opinions: Opinions, window: Window, found: Found, may_give: Callable[[Entry], bool]
) -> Found:
    """The chosen entry goes up one step: from a hint to a reply, or from silence to a hint."""
    likely, entries = models.matcher.thresholds.likely, group.faq.entries
    doubtful = [match for match in found.doubtful if match.same and match.same >= likely * _SHARE_OF_LIKELY]
    # A runner-up must not stand in for the best entry when that is barred.
    if not (doubtful and may_give(entries[doubtful[0].entry])):
        return found
    matches = [doubtful[0], *(match for match in doubtful[1:_CANDIDATES] if may_give(entries[match.entry]))]
    offered = [entries[match.entry] for match in matches]
    candidates = [Candidate(entry.answer.text if entry.answer else "", entry.question) for entry in offered]
    prompt = redacted(models.reader, Task.MATCH, window.text, candidates, names_around(group, window, offered))
    if not prompt or (choice := opinions.on(prompt)) is None:
        return found
    if choice == NONE:
        return Found(None, f"{found.reason}, and the second opinion is that no entry fits")
    match, entry = matches[choice - 1], offered[choice - 1]
    return Found(entry, f"the second opinion chose “{entry.question}” ({match.same:.2f})", match.same >= likely)


def reconsidered_pair(group: Group, models: Models, opinions: Opinions, window: Window, verdict: Verdict) -> Verdict:
    """An answer that the ranker would send to review becomes a sure one, or none. The holds still apply to it."""
    texts = {turn.id: turn.text for turn in window.candidates if turn.text and turn.id not in verdict.undone}
    # The LLM sees no picture, so it cannot judge an answer that is one.
    if verdict.status is not Status.REVIEW or not verdict.answer or not texts.keys() >= set(verdict.answer):
        return verdict
    others = [id_ for id_, score in verdict.ranking if score >= _MAY_ANSWER and id_ in texts]
    answers = [verdict.answer, *((id_,) for id_ in others if id_ not in verdict.answer)][:_CANDIDATES]
    candidates = [Candidate("\n".join(texts[id_] for id_ in answer)) for answer in answers]
    prompt = redacted(models.reader, Task.PAIR, window.text, candidates, names_around(group, window))
    if not prompt or (choice := opinions.on(prompt)) is None:
        return verdict
    if choice == NONE:
        return replace(verdict, answer=(), status=Status.DROPPED)
    answer = answers[choice - 1]
    ranking = tuple(sorted(verdict.ranking, key=lambda ranked: ranked[0] not in answer))
    return replace(verdict, ranking=ranking, answer=answer, status=Status.PUBLISHED)
