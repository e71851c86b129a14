"""The matcher's written examples: families of wordings that one answer serves, by group."""

from collections import defaultdict
from dataclasses import dataclass

from core.training.corpus import Sources


@dataclass(frozen=True)
class Family:
    """The families of one block are near misses of each other. A lone near miss has one wording and no answer."""

    block: str
    wordings: list[str]
    answer: str = ""


def read_families(sources: Sources) -> list[list[Family]]:
    """By group. No two families of a group have the same need."""
    groups: dict[str, list[Family]] = defaultdict(list)
    for row in sources.rows("families-*"):
        groups[row["group"]].append(Family(str(row["block"]), row["wordings"], row["answer"]))
    entries = {}
    for row in sources.rows("repeats-*.faq"):
        entries[row["group"], row["id"]] = family = Family(row["id"], [row["question"]], row["answer"])
        groups[row["group"]].append(family)
    for row in sources.rows("repeats-??"):
        if repeated := row["gold"].get("same_as"):
            entries[row["group"], repeated].wordings.append(row["text"])
        elif resembled := row["gold"].get("unlike"):
            groups[row["group"]].append(Family(resembled, [row["text"]]))
    return list(groups.values())
