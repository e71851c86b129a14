"""Lines made by putting a written question or answer into a written frame, such as "no need to ask {} again"."""

import random
import re
from collections.abc import Iterator

from core.chat.text import HAN
from core.recognizer.inputs import Role
from core.training.corpus import Sources, rows_matching
from core.training.matcher.families import read_families
from core.training.recognizer.lines import STATEMENTS, Line, roles_of, trait_labels

_LINES_A_FRAME = 8
_BARE_QUESTION = re.compile(
    r"(?:how (?:do|can|to)|where|when|what) [^,.?!]{8,40}|(?!请问)\w{2,8}(?:怎么|在哪|几点|多少)\w{0,4}"
)


def framed_lines(sources: Sources, rng: random.Random) -> Iterator[Line]:
    families = [family for group in read_families(sources) for family in group if family.answer]
    bare = [text.lower().rstrip("?？") for family in families for text in family.wordings]
    questions = {
        english: [q for q in bare if q.isascii() == english and _BARE_QUESTION.fullmatch(q)]
        for english in (True, False)
    }
    answers = {english: [f.answer for f in families if f.answer.isascii() == english] for english in (True, False)}
    for row in rows_matching(sources.written, "frames.jsonl"):
        frame, gold = row["text"], row["gold"]
        is_english, is_unfit = not HAN.search(frame), "unfit" in gold["traits"]
        for _ in range(_LINES_A_FRAME if questions[is_english] else 0):
            holds_answer = is_unfit and rng.random() < 0.5
            inner = rng.choice((answers if holds_answer else questions)[is_english])
            roles = roles_of(gold, frame) if not is_unfit else STATEMENTS if holds_answer else (Role.FAQ_QUESTION,)
            labels = trait_labels(gold | ({"answers": ""} if holds_answer else {}), has_traits=True)
            yield Line(frame.replace("{}", inner), roles, 1.0, labels)
