"""All that the bot knows about one group. The store loads it, the pipeline changes it, and the store commits it."""

from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta, tzinfo
from enum import StrEnum

from core.chat.message import mend_text
from core.chat.text import Language
from core.chat.turn import Turn
from core.faq.entry import Entry
from core.faq.faq import Faq
from core.faq.literal import digest
from core.group.listings import Listing
from core.group.records import RETENTION as RETENTION
from core.group.records import Erasure, Import, ImportChange
from core.group.records import Week as Week
from core.group.reply import Reply
from core.group.shared import Objections, SharedFaq
from core.group.zones import zone_named
from core.tracked import Tracked
from core.windows.asking import Asking, window_of
from core.windows.window import RECENT_TURNS, Window

# A lane is one topic's live chat, or its imported history: one of these, then the topic.
CHAT_LANES, FILE_LANES = "chat:", "file:"


class Mode(StrEnum):
    AUTO = "auto"
    SURE = "sure"
    ASKED = "asked"
    LISTEN = "listen"


@dataclass(frozen=True, slots=True)
class Profile:
    name: str = ""
    # Empty for a group known only from files.
    platform: str = ""
    # False once the bot is removed.
    present: bool = False
    notice_given: bool = False
    # The language that members last wrote in.
    language: Language | None = None
    # By topic; "" is the whole group.
    modes: dict[str, Mode] = field(default_factory=dict)
    former_id: str = ""
    moved_to: str = ""
    # The groups whose published entries answer here too, and by entry, what was said against them here.
    shared_from: tuple[str, ...] = ()
    objections: dict[str, Objections] = field(default_factory=dict)
    # The LLM that the group has been told of.
    told_of: str = ""
    read_token: str = ""
    admin_token: str = ""
    # Empty for the instance's.
    timezone: str = ""
    # Oldest first.
    listings: tuple[Listing, ...] = ()
    # When the weekly digest was last due, and a checksum of what waited for the admins in the last that they got.
    digest_time: datetime | None = None
    digest_backlog: str = ""

    def __post_init__(self) -> None:
        mend_text(self, "name")


@dataclass(frozen=True, slots=True)
class Member:
    joined: datetime | None = None
    ignored: bool = False
    forgotten: bool = False


@dataclass(frozen=True, slots=True)
class StoredTurn:
    """A turn and where it stands."""

    turn: Turn
    lane: str
    position: int
    # The question that it is a part of.
    asking: str = ""


@dataclass(frozen=True, slots=True)
class Undo:
    """The entries that an admin's action touched, by id; None where there was or is none."""

    time: datetime
    before: dict[str, Entry | None]
    after: dict[str, Entry | None]


def member_key(member: str, sender: str = "") -> str:
    """Ids and bare names are kept apart, so that nobody can take another's id as a nickname."""
    return digest(f"name:{member}" if member == sender else f"id:{member}")


class Group:
    def __init__(self, group_id: str, default_zone: tzinfo | None = None) -> None:
        self.id = group_id
        self._default_zone = default_zone
        self.profile = Profile()
        self.faq = Faq()
        self.shared = SharedFaq()
        self.members: Tracked[Member] = Tracked()
        self.replies: Tracked[Reply] = Tracked()
        self.undo: Tracked[Undo] = Tracked()
        # By the ISO date of the Monday.
        self.weeks: Tracked[Week] = Tracked()
        # By number, and by "number/entry id".
        self.imports: Tracked[Import] = Tracked()
        self.import_changes: Tracked[ImportChange] = Tracked()
        # Whose `/forget` erased a question and answer, by their digest.
        self.erased_pairs: Tracked[str] = Tracked()
        self.erasures: Tracked[Erasure] = Tracked()
        self.last_position = 0
        # These three hold what open windows and the events at hand need; the rest is in the store.
        self.turns: Tracked[StoredTurn] = Tracked()
        self.askings: Tracked[Asking] = Tracked()
        self.seen: Tracked[bool] = Tracked()
        self.recent: dict[str, list[str]] = {}
        # The table and id of each row that the store could not read.
        self.damaged: set[tuple[str, str]] = set()
        self._open: dict[str, None] = {}

    @property
    def zone(self) -> tzinfo | None:
        return zone_named(self.profile.timezone) if self.profile.timezone else self._default_zone

    def local(self, time: datetime) -> datetime:
        """Where no zone is set, a time keeps the one that it came with: its log's, or the machine's."""
        return time.astimezone(zone) if (zone := self.zone) else time

    def mode(self, topic: str, default: Mode) -> Mode:
        return self.profile.modes.get(topic) or self.profile.modes.get("") or default

    def member(self, member: str, sender: str = "") -> Member:
        return self.members.get(member_key(member, sender), Member())

    def entry(self, entry_id: str) -> Entry | None:
        """One of its own, or a shared one with the matches that were called wrong here."""
        entry = self.faq.entries.get(entry_id) or self.shared.faq.entries.get(entry_id)
        if entry and (held := self.profile.objections.get(entry_id)):
            refused, signs = entry.refused + held.refused, entry.refused_signs + held.refused_signs
            return replace(entry, refused=refused, refused_signs=signs)
        return entry

    def disputes(self, shared: Entry) -> bool:
        return self.profile.objections.get(shared.id, Objections()).disputed

    def turn(self, turn_id: str | None) -> Turn | None:
        stored = self.turns.get(turn_id or "")
        return stored.turn if stored else None

    def turns_of(self, ids: tuple[str, ...] | list[str]) -> list[Turn]:
        return [stored.turn for stored in self.turns.present(ids)]

    def add_turn(self, turn: Turn, lane: str) -> None:
        self.last_position += 1
        self.turns[turn.id] = StoredTurn(turn, lane, self.last_position)
        self.recent[lane] = [*self.recent.get(lane, []), turn.id][-RECENT_TURNS:]

    def replace_turn(self, turn: Turn) -> None:
        self.turns[turn.id] = replace(self.turns[turn.id], turn=turn)

    def put_asking(self, asking: Asking) -> None:
        self.askings[asking.id] = asking
        for part in asking.parts:
            if part in self.turns and self.turns[part].asking != asking.id:
                self.turns[part] = replace(self.turns[part], asking=asking.id)
        if asking.open:
            self._open[asking.id] = None
        else:
            self._open.pop(asking.id, None)

    def load_askings(self, askings: list[Asking]) -> None:
        self.askings.load({asking.id: asking for asking in askings})
        self._open |= {asking.id: None for asking in askings if asking.open}

    def open_askings(self) -> list[Asking]:
        """Oldest first."""
        return [self.askings[asking_id] for asking_id in self._open]

    def asking_with(self, part: str | None) -> Asking | None:
        """The question that this message is a part of."""
        stored = self.turns.get(part or "")
        return self.askings.get(stored.asking) if stored else None

    def window(self, asking: Asking) -> Window | None:
        return window_of(asking, self.turn)

    def count(self, time: datetime, questions: int = 0, entries: int = 0, replies: int = 0, hints: int = 0) -> None:
        monday = (time.date() - timedelta(days=time.weekday())).isoformat()
        week = self.weeks.get(monday, Week())
        self.weeks[monday] = Week(
            week.questions + questions, week.entries + entries, week.replies + replies, week.hints + hints
        )

    def unload_windows(self) -> None:
        """Before they are read from the store again."""
        self.turns, self.askings, self.seen = Tracked(), Tracked(), Tracked()
        self.recent, self._open = {}, {}

    def shrink(self) -> None:
        """After a commit, so that memory grows with the FAQ and not with the chat."""
        needed = {turn_id for asking in self.open_askings() for turn_id in asking.turn_ids}
        needed.update(*self.recent.values())
        self.turns.keep_only(needed)
        self.askings.keep_only(set(self._open))
        self.seen.keep_only(set())
