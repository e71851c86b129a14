"""Question families, read from the corpus and from what the project wrote."""

import json
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any


@dataclass
class Family:
    """Wordings of one question. The families of one block are near misses of each other."""

    block: str
    wordings: list[str]
    answer: str = ""


@dataclass
class Topic:
    """One group's families. No two of them ask the same question."""

    name: str
    families: list[Family] = field(default_factory=list)


def rows_of(path: Path) -> Iterator[dict[str, Any]]:
    return (json.loads(line) for line in path.read_text("utf-8").split("\n") if line)


def read_topics(train: Path, written: Path) -> list[Topic]:
    families: dict[str, list[Family]] = defaultdict(list)
    for path in sorted(written.glob("families-*.jsonl")):
        for row in rows_of(path):
            families[row["group"]].append(Family(str(row["block"]), row["wordings"], row["answer"]))
    for path in sorted(train.glob("repeats-*.faq.jsonl")):
        entries = {
            (row["group"], row["id"]): Family(row["id"], [row["question"]], row["answer"]) for row in rows_of(path)
        }
        for (group, _), family in entries.items():
            families[group].append(family)
        for row in rows_of(path.with_name(path.name.replace(".faq", ""))):
            if repeated := row["gold"].get("same_as"):
                entries[row["group"], repeated].wordings.append(row["text"])
            elif resembled := row["gold"].get("unlike"):
                families[row["group"]].append(Family(resembled, [row["text"]]))
    return [Topic(name, members) for name, members in families.items()]
