"""Making the vectors that a stored FAQ lacks: all of them, after the weights have changed."""

from collections.abc import Callable

from core.matcher.verified import Matcher
from core.store.store import Store

ENTRIES_A_COMMIT = 25


async def embed_stored(
    store: Store, matcher: Matcher, group_id: str, on_progress: Callable[[int], None] = lambda left: None
) -> None:
    """In short commits, so that the group's pages open meanwhile, and a restart goes on where this stopped."""
    while left := await store.update(group_id, lambda group: group.faq.refresh(matcher, ENTRIES_A_COMMIT)):
        on_progress(left)
