"""What the formats for reading have in common: their order and their words."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.export.entry import ExportedEntry
from core.chat.text import language_of


@dataclass(frozen=True, slots=True, kw_only=True)
class Labels:
    language: str
    faq: str
    one_question: str
    questions: str
    answered: str
    answered_by: str
    asked: str
    search: str
    no_match: str
    empty: str
    source: str

    def size(self, count: int) -> str:
        return self.one_question if count == 1 else self.questions.format(count=count)

    def origin(self, entry: ExportedEntry) -> str:
        date = entry.answered.astimezone().date().isoformat()
        return (self.answered_by if entry.author else self.answered).format(date=date, author=entry.author)

    def popularity(self, entry: ExportedEntry) -> str:
        return self.asked.format(count=entry.times_asked) if entry.times_asked > 1 else ""


_ENGLISH = Labels(
    language="en",
    faq="Frequently asked questions",
    one_question="1 question",
    questions="{count:,} questions",
    answered="Answered on {date}",
    answered_by="Answered by {author} on {date}",
    asked="Asked {count:,} times",
    search="Search questions and answers",
    no_match="Nothing matches. Try fewer or other words.",
    empty="No questions yet.",
    source="Collected from the group's chat by groupfaq. Answers come from members and may be out of date.",
)
_CHINESE = Labels(
    language="zh-Hans",
    faq="常见问题",
    one_question="共 1 个问题",
    questions="共 {count} 个问题",
    answered="{date} 回答",
    answered_by="{author} 于 {date} 回答",
    asked="问过 {count} 次",
    search="搜索问题和答案",
    no_match="没有找到，换个词试试。",
    empty="还没有收录问题。",
    source="由 groupfaq 根据群聊整理。答案来自群友，可能已经过时。",
)


@dataclass(frozen=True, slots=True)
class Chapter:
    title: str
    entries: list[ExportedEntry]


def labels_for(entries: Sequence[ExportedEntry]) -> Labels:
    chinese = sum(language_of(entry.question) == "zh" for entry in entries)
    return _CHINESE if 2 * chinese > len(entries) else _ENGLISH


def chapters(entries: Sequence[ExportedEntry]) -> list[Chapter]:
    """One for each group, with its most asked questions first."""
    groups: dict[str, Chapter] = {}
    for entry in entries:
        groups.setdefault(entry.group, Chapter(entry.group_name or entry.group, [])).entries.append(entry)
    for chapter in groups.values():
        chapter.entries.sort(key=lambda entry: -entry.times_asked)
    return list(groups.values())
