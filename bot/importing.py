"""A history or FAQ file into the stored FAQ, for the command line and the admin page."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field

from adapters.history import History
from bot.clock import local_now
from core.errors import UserError
from core.loading import Models
from core.outcomes import Closed
from core.pipeline import Rules
from core.ranker import Status
from core.replaying import take_log
from core.store.store import Store


@dataclass
class Tally:
    new_messages: int = 0
    known_messages: int = 0
    new_pairs: int = 0
    known_pairs: int = 0
    # By the question's id; a late answer closes one again.
    questions: dict[str, Status] = field(default_factory=dict)

    def count(self, status: Status) -> int:
        return sum(closed is status for closed in self.questions.values())


def survey(history: History) -> Counter[str]:
    """Events by group. It reads the whole file, so that a fault in its last line is found before anything is stored."""
    return Counter(event.group for event in history.events())


async def import_history(
    store: Store, models: Models, rules: Rules, history: History, groups: Counter[str], advance: Callable[[int], None]
) -> dict[str, Tally]:
    for group_id, profile in (await store.profiles()).items():
        if group_id in groups and profile.moved_to:
            raise UserError(f"Group {group_id} now goes by {profile.moved_to}. Export its history again.")
    tallies = {group_id: Tally() for group_id in groups}
    async for step in take_log(store, models, rules, history.events(), local_now()):
        tally = tallies[step.group]
        tally.new_messages += step.new_messages
        tally.known_messages += step.known_messages
        tally.new_pairs += step.new_pairs
        tally.known_pairs += step.known_pairs
        tally.questions |= {closed.asking: closed.status for closed in step.outcomes if isinstance(closed, Closed)}
        advance(step.events)
    await store.sweep(local_now(), imported_into=list(groups))
    return tallies
