"""Makes a Chinese statement into a question, by putting an asking word in place of a name or a number."""

import random
import re

from jieba import posseg

# By part of speech. 那 for 哪 is a common slip of the keyboard.
_ASKING_WORDS = {
    "nr": ("谁", "谁", "哪位", "什么人"),
    "nrt": ("谁", "哪个人"),
    "ns": ("哪里", "哪个国家", "哪个城市", "什么地方", "那个国家", "那个省"),
    "nt": ("哪个机构", "哪所学校", "那家公司"),
    "nz": ("什么", "哪种", "啥"),
}
_YEAR = re.compile(r"\d{4}年(?:\d+月)?(?:\d+日)?")
_AMOUNT = re.compile(r"\d+(?:\.\d+)?(?=[个位部首张米元岁座届次分])")
_TITLE = re.compile(r"《[^》]+》")
_LINKING_VERB = re.compile(r"(?<=.{6})(?:[是叫]|位于|称为|誉为|生于|业于|来自)(?=.{2,10}$)")


def question_from(statement: str, rng: random.Random) -> str | None:
    gaps: list[tuple[int, int, tuple[str, ...]]] = []
    start = 0
    for word, tag in posseg.cut(statement):
        if tag in _ASKING_WORDS and len(word) > 1:
            gaps.append((start, start + len(word), _ASKING_WORDS[tag]))
        start += len(word)
    titles = [found.span() for found in _TITLE.finditer(statement)]
    gaps = [gap for gap in gaps if not any(first <= gap[0] < last for first, last in titles)]
    gaps += [(*span, ("哪部作品", "哪首歌", "什么")) for span in titles]
    gaps += [(*found.span(), ("哪一年", "什么时候", "何时", "那年")) for found in _YEAR.finditer(statement)]
    gaps += [(*found.span(), ("多少", "几")) for found in _AMOUNT.finditer(statement)]
    gaps += [(found.end(), len(statement), ("", "什么")) for found in _LINKING_VERB.finditer(statement)]
    if not gaps:
        return None
    start, end, words = rng.choice(gaps)
    return statement[:start] + rng.choice(words) + statement[end:]
