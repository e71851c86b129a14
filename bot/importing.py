"""A history or FAQ file into the stored FAQ, for the command line and the admin page."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial

from adapters.history import History
from bot.clock import local_now
from core.chat.events import Imported, in_zone
from core.errors import UserError
from core.group import Group, Profile
from core.importing import Importer
from core.learning.imports import recording
from core.learning.sync import Plan, plan, sync
from core.learning.withdrawal import without_forgotten
from core.loading import Models
from core.outcomes import Closed
from core.pipeline import Rules
from core.ranker import Status
from core.replaying import take_log
from core.store.store import Store


@dataclass
class Tally:
    # What undoes the import; empty if it changed nothing.
    number: str = ""
    new_messages: int = 0
    known_messages: int = 0
    failed_messages: int = 0
    new_pairs: int = 0
    known_pairs: int = 0
    # Entries that were not published, or not in review, before.
    new_entries: int = 0
    new_reviews: int = 0
    # By the question's id; a late answer closes one again.
    questions: dict[str, Status] = field(default_factory=dict)

    def count(self, status: Status) -> int:
        return sum(closed is status for closed in self.questions.values())


def survey(history: History) -> Counter[str]:
    """Events by group. It reads the whole file, so that a fault in its last line is found before anything is stored."""
    return Counter(event.group for event in history.events())


def other_group(history: History, group_id: str, profile: Profile) -> str:
    """After a survey: the group that the file names, if that is not this one."""
    ours = {group_id, profile.former_id, profile.name} - {""}
    return next((name or id_ for id_, name in history.named.items() if ours.isdisjoint((id_, name))), "")


async def import_history(
    store: Store, models: Models, rules: Rules, history: History, groups: Counter[str], advance: Callable[[int], None]
) -> dict[str, Tally]:
    await _refuse_moved(store, list(groups))
    named, now = history.named, local_now()
    origins = {id_: id_ if id_ in named else next(iter(named), "") if len(groups) == 1 else "" for id_ in groups}
    importer, tallies = Importer(store, models.matcher, history.name, origins, now), {id_: Tally() for id_ in groups}
    try:
        async for step in take_log(store, models, rules, history.events(), now, importer=importer):
            tally = tallies[step.group]
            tally.new_messages += step.new_messages
            tally.known_messages += step.known_messages
            tally.failed_messages += step.failed
            tally.new_pairs += step.new_pairs
            tally.known_pairs += step.known_pairs
            tally.questions |= {closed.asking: closed.status for closed in step.outcomes if isinstance(closed, Closed)}
            advance(step.events)
    finally:
        await importer.end()
    for group_id, progress in importer.groups.items():
        tally = tallies[group_id]
        tally.number, tally.known_messages = progress.number, tally.known_messages + progress.known_messages
        tally.new_entries, tally.new_reviews = sum(progress.published.values()), sum(progress.in_review.values())
    return tallies


def plan_sync(rows: Sequence[Imported], group: Group) -> Plan:
    return plan(group, _admitted(group, rows), group.local(local_now()))


def apply_sync(rows: Sequence[Imported], name: str, group: Group) -> tuple[Plan, str]:
    """Also returns the import's number, or "" where nothing changed."""
    now = group.local(local_now())
    earlier_actions = group.undo.snapshot()
    with recording(group, name, now) as recorded:
        planned, undo_id = sync(group, _admitted(group, rows), now)
    # It is undone as an import, so it takes no place among the recent actions.
    group.undo.pop(undo_id, None)
    group.undo.update({key: undo for key, undo in earlier_actions.items() if key not in group.undo})
    return planned, recorded.number


async def sync_group(store: Store, group_id: str, rows: Sequence[Imported], name: str) -> tuple[Plan, str]:
    await _refuse_moved(store, [group_id])
    return await store.update(group_id, partial(apply_sync, rows, name), create=True)


def _admitted(group: Group, rows: Sequence[Imported]) -> list[Imported]:
    return [kept for row in rows if (kept := without_forgotten(group, in_zone(row, group.zone)))]


async def _refuse_moved(store: Store, groups: Sequence[str]) -> None:
    for group_id, profile in (await store.profiles()).items():
        if profile.moved_to and group_id in groups:
            raise UserError(f"Group {group_id} now goes by {profile.moved_to}. Export its history again.")
