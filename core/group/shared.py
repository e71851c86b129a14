"""The entries that other groups share with this one. They are read from those groups' rows, and never stored here."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace

from core.chat.message import placeholder_kind
from core.faq.entry import Entry, Excerpt, Proposal, Wording
from core.faq.faq import Faq
from core.faq.literal import digest, literal
from core.matcher import Embedding

Embeddings = dict[str, Embedding]


@dataclass(frozen=True, slots=True)
class Objections:
    """What this group holds against a shared entry. The first three are as in `Entry`."""

    refused: tuple[str, ...] = ()
    refused_signs: tuple[str, ...] = ()
    objectors: tuple[str, ...] = ()
    # What would have sent an entry of its own to review.
    disputed: bool = False


@dataclass(frozen=True, slots=True)
class _Copy:
    entry: Entry
    question: str
    embeddings: Embeddings


@dataclass
class _Source:
    revision: int = 0
    # By the id that the entry has in its own group.
    copies: dict[str, _Copy] = field(default_factory=dict)


def is_shared(entry_id: str) -> bool:
    return entry_id.startswith("-")


class SharedFaq:
    def __init__(self) -> None:
        self.faq = Faq()
        self.sources: dict[str, _Source] = {}

    def take(
        self,
        source_id: str,
        revision: int,
        entries: Mapping[str, Entry],
        embeddings: Mapping[str, Embeddings],
        written: Collection[str] | None,
    ) -> None:
        """The source's `written` entries, or all of them, are now these. Call `merge` afterwards."""
        source = self.sources.setdefault(source_id, _Source())
        source.revision = revision
        for entry_id in list(source.copies) if written is None else written:
            source.copies.pop(entry_id, None)
        for entry in entries.values():
            if copy := _anonymous(entry):
                source.copies[entry.id] = _Copy(copy, literal(copy.question), embeddings.get(entry.id, {}))

    def merge(self, source_ids: Collection[str]) -> None:
        """Make `faq` what these sources have. Where two have the same question, the newer answer counts."""
        self.sources = {id_: source for id_, source in self.sources.items() if id_ in source_ids}
        copies = (copy for source in self.sources.values() for copy in source.copies.values())
        newest = {copy.question: copy for copy in sorted(copies, key=_age)}
        wanted, faq = {copy.entry.id: copy for copy in newest.values()}, self.faq
        for entry_id in faq.entries.keys() - wanted.keys():
            faq.remove(entry_id)
        for entry_id, copy in wanted.items():
            if (known := faq.entries.get(entry_id)) is not copy.entry and known != copy.entry:
                faq.embeddings[entry_id] = copy.embeddings | faq.embeddings.get(entry_id, {})
                faq.put(copy.entry)
        faq.entries.changed, faq.embeddings.changed = set(), set()


def _age(copy: _Copy) -> tuple[float, str]:
    assert copy.entry.answer
    return copy.entry.answer.time.timestamp(), copy.entry.id


def _anonymous(entry: Entry) -> Entry | None:
    """Its published words and their dates, if its answer has any words.

    The id is negative, so that it is none of the group's own. It changes with the answer, which ends the objections.
    """

    def words(parts: tuple[Excerpt, ...]) -> tuple[Excerpt, ...]:
        return tuple(Excerpt(part.text, part.time) for part in parts)

    if not entry.answer or all(map(placeholder_kind, entry.answer.text.splitlines())):
        return None
    own_id = str(-1 - int(digest(repr((entry.wordings[0].text, entry.answer.text)))[:12], 16))
    answer = replace(entry.answer, parts=words(entry.answer.parts), asking=own_id)
    return Entry(
        own_id,
        tuple(Wording(words(wording.parts), wording.title) for wording in entry.wordings),
        entry.last_asked,
        entry.times_asked,
        answer,
        # Only that another answer waits, and why.
        entry.proposal and Proposal(answer, entry.proposal.hold),
        confirmed=entry.confirmed,
        noticed=entry.noticed,
        refused=entry.refused,
        refused_signs=entry.refused_signs,
    )
