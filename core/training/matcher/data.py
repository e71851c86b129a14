"""The verifier's examples: pairs of wordings from question families, and from BANKING77's intents."""

import itertools
import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from pathlib import Path

import numpy as np

from core.matcher.wording import plain
from core.models.sentences import SentenceEncoder
from core.training.corpus import read_rows, rows_matching

Pair = tuple[str, str, bool]

_NEAREST = 4
_RIVALS = 10
_SAME_SHARE = 0.42
_OTHER_SUBJECT_SHARE = 0.1
_INTENT_SAMPLE = 3000
_INTENT_PAIRS = 700
# An intent is looser than a question, so only its close wordings count as the same.
_SAME_INTENT_COSINE = (0.7, 0.95)


@dataclass
class Family:
    """Wordings of one question. The families of one block are near misses of each other."""

    block: str
    wordings: list[str]


class Topic:
    """One group's families. No two of them ask the same question."""

    def __init__(self, families: list[Family], encoder: SentenceEncoder) -> None:
        self._families = families
        self._owners = [family for family in families for _ in family.wordings]
        self._texts = [text for family in families for text in family.wordings]
        vectors = encoder.encode(self._texts)
        self._nearest = np.argsort(-vectors @ vectors.T, kind="stable")

    def pairs(self, chance: random.Random) -> Iterator[Pair]:
        """Every repeat, and for each wording a written near miss and one that retrieval would bring up."""
        for family in self._families:
            yield from ((a, b, True) for a, b in itertools.combinations(family.wordings, 2))
        for text, family, nearest in zip(self._texts, self._owners, self._nearest, strict=True):
            # Two lone near misses of one entry may well be the same question.
            others = [n for n in nearest if self._owners[n] is not family and len(self._owners[n].wordings) > 1]
            in_block = [n for n in others if self._owners[n].block == family.block]
            picked = {chance.choice(choices) for choices in (in_block, others[:_NEAREST]) if choices}
            yield from ((text, self._texts[n], False) for n in sorted(picked))


def read_topics(train: Path, written: Path, encoder: SentenceEncoder) -> list[Topic]:
    families: dict[str, list[Family]] = defaultdict(list)
    for path in sorted(written.glob("families-*.jsonl")):
        for row in read_rows(path):
            families[row["group"]].append(Family(str(row["block"]), list(map(plain, row["wordings"]))))
    for name in ("repeats-zh", "repeats-en"):
        stored = read_rows(train / f"{name}.faq.jsonl")
        entries = {(row["group"], row["id"]): Family(row["id"], [plain(row["question"])]) for row in stored}
        for (group, _), family in entries.items():
            families[group].append(family)
        for row in read_rows(train / f"{name}.jsonl"):
            if repeated := row["gold"].get("same_as"):
                entries[row["group"], repeated].wordings.append(plain(row["text"]))
            elif resembled := row["gold"].get("unlike"):
                families[row["group"]].append(Family(resembled, [plain(row["text"])]))
    return [Topic(members, encoder) for members in families.values()]


def template_pairs(written: Path, count: int, chance: random.Random) -> Iterator[Pair]:
    """Questions on one subject, which share most of their words whether or not they are the same."""
    topics = rows_matching(written, "templates-*.jsonl")
    for topic in chance.choices(topics, [len(topic["questions"]) for topic in topics], k=count):
        subject, other_subject = chance.sample(topic["subjects"], 2)
        wordings, *others = chance.sample(topic["questions"], len(topic["questions"]))
        first, second = chance.sample(wordings, 2)
        rivals = chance.sample([wording for other in others for wording in other], _RIVALS)
        rival = max(rivals, key=lambda wording: SequenceMatcher(None, first, wording).ratio())
        same, unlike = chance.random() < _SAME_SHARE, chance.random() < _OTHER_SUBJECT_SHARE
        paired = second.format(subject) if same else second.format(other_subject) if unlike else rival.format(subject)
        yield plain(first.format(subject)), plain(paired), same


def intent_pairs(train: Path, encoder: SentenceEncoder, chance: random.Random) -> Sequence[Pair]:
    """Real customers' wordings, which are longer and less tidy than the written ones."""
    rows = chance.sample(read_rows(train / "intents-banking77.jsonl"), _INTENT_SAMPLE)
    texts, intents = [plain(row["text"]) for row in rows], np.array([row["intent"] for row in rows])
    vectors = encoder.encode(texts)
    pairs = []
    for n in range(_INTENT_PAIRS):
        cosines, alike = vectors @ vectors[n], intents == intents[n]
        close = np.flatnonzero(alike & (cosines > _SAME_INTENT_COSINE[0]) & (cosines < _SAME_INTENT_COSINE[1]))
        if len(close):
            unlike = np.argsort(-np.where(alike, -1, cosines), kind="stable")[10:40]
            pairs += [(texts[n], texts[chance.choice(close.tolist())], True)]
            pairs += [(texts[n], texts[chance.choice(unlike.tolist())], False)]
    return pairs
