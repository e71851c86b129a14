"""A doubtful match goes to the LLM, whose choice settles it."""

from collections.abc import Callable

from core.faq.entry import Entry
from core.group import Group
from core.learning.redaction import names_around, redacted
from core.loading import Models
from core.opinions import MAX_CANDIDATES, NONE, Candidate, Opinions, Task
from core.replies.finding import Found
from core.windows.window import Window

# The share of a hint's threshold from which a match is a candidate.
_SHARE_OF_LIKELY = 0.5


def reconsidered_match(
    group: Group, models: Models, opinions: Opinions, window: Window, found: Found, may_give: Callable[[Entry], bool]
) -> Found:
    """The chosen entry goes up one step: from a hint to a reply, or from silence to a hint."""
    likely, entries = models.matcher.thresholds.likely, group.faq.entries
    doubtful = [match for match in found.doubtful if match.same and match.same >= likely * _SHARE_OF_LIKELY]
    # A runner-up must not stand in for the best entry when that is barred.
    if not (doubtful and may_give(entries[doubtful[0].entry])):
        return found
    matches = [doubtful[0], *(match for match in doubtful[1:MAX_CANDIDATES] if may_give(entries[match.entry]))]
    offered = [entries[match.entry] for match in matches]
    candidates = [Candidate(entry.answer.text if entry.answer else "", entry.question) for entry in offered]
    prompt = redacted(models.reader, Task.MATCH, window.text, candidates, names_around(group, window, offered))
    if not prompt or (choice := opinions.on(prompt)) is None:
        return found
    if choice == NONE:
        return Found(None, f"{found.reason}, and the second opinion is that no entry fits")
    match, entry = matches[choice - 1], offered[choice - 1]
    return Found(entry, f"the second opinion chose “{entry.question}” ({match.same:.2f})", match.same >= likely)
