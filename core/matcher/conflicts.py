"""Differences that make two questions different, however alike a model finds them."""

import re
from collections import Counter
from itertools import combinations

from core.chat.pasted import error_line
from core.chat.text import HAN
from core.matcher.inputs import gist
from core.matcher.terms import STOPWORDS, units

_DIGITS = dict(zip("零一二三四五六七八九两", [*range(10), 2], strict=True))
_POWERS = {"十": 10, "百": 100, "千": 1000}
_ENGLISH_NUMBERS = ["two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"]
_NUMBER = re.compile(
    r"\d+(?:[.:]\d+)*"
    # A lone 一 is mostly an article (一下, 一个), so it is a number only where it ranks something.
    r"|[零一二三四五六七八九两十百千]{2,8}|[二三四五六七八九两十]|(?<=[第初高大研周期目])一|一(?=号|楼|层|栋|期|级|年级|单元|月|岁|班|区|档|类|等)"
    rf"|\b(?:{'|'.join(_ENGLISH_NUMBERS)})\b"
)
_LATIN_NAME = re.compile(r"[a-z][a-z0-9]*[+#]*")
# Options (-r), one-letter labels (gate b), C++, and what has a dot, digit or underscore inside.
_CODE = re.compile(
    r"(?<![\w-])--?[a-z][\w-]*|\b[a-z]\w*(?:[+#]+|[._\d]\w+)|(?<![\w'-])[b-hj-qstv-z](?![\w'-])", re.ASCII
)
_A_NOT_A = re.compile(r"([\u3400-\u9fff]{1,2})[不没]\1|[不没][有]?$")
_NEGATION = re.compile(
    r"[不没未无非免]|(?<![区分特差类级识性])别|\b(?:not|no|non|never|without|cannot|cant|dont|doesnt|wont|isnt)\b|n't"
)
_ONWARD = frozenset(units("to into than 转 到 换 成 改 变 至 飞 去 往 比 兑 给"))
_BACKWARD = frozenset(units("from"))
_FILLER = STOPWORDS | _ONWARD | _BACKWARD | frozenset(units("怎 如 何 咋 样 从 为"))
_REACH = 4
# The share of their words that two wordings must have in common for one other name or number to matter. Further
# apart, it is mostly back story.
_ALIKE = 0.5
# In letters. "Error: not found" could be anything.
_TELLING_ERROR = 26
_LONGEST_SWAP = 16
# The two sides of these can change places.
_CONJUNCTIONS = frozenset(units("and or vs versus 和 与 跟 或 还 及 是"))


def conflict(first: str, second: str) -> str | None:
    """What sets two wordings apart for certain, in a word or two."""
    if same_error(first, second):
        return None
    if _errors_differ(first, second):
        return "error"
    first, second = gist(first), gist(second)
    ours, theirs = (set(units(text)) - STOPWORDS for text in (first, second))
    if 2 * len(ours & theirs) < _ALIKE * (len(ours) + len(theirs)):
        return "number" if _counts_differ(first, second) else None
    return next((name for name, differs in _CHECKS.items() if differs(first, second)), None)


def same_error(first: str, second: str) -> bool:
    """Whether both paste one error line, of which one may quote only the start."""
    ours, theirs = sorted((units(gist(error_line(text))) for text in (first, second)), key=len)
    return len("".join(ours)) >= _TELLING_ERROR and theirs[: len(ours)] == ours


def rearranged(first: str, second: str) -> bool:
    """The very same words in another order, which `conflict` has found harmless."""
    ours, theirs = (Counter(unit for unit in units(gist(text)) if unit not in STOPWORDS) for text in (first, second))
    return bool(ours) and ours == theirs


def _errors_differ(first: str, second: str) -> bool:
    ours, theirs = (set(units(gist(error_line(text)))) - STOPWORDS for text in (first, second))
    return bool(ours and theirs) and _each_has_its_own(ours, theirs)


def numbers(text: str) -> list[str]:
    return [_as_digits(number) for number in _NUMBER.findall(text)]


def negated(text: str) -> bool:
    """能不能 and a closing 不 ask; they do not deny."""
    return bool(_NEGATION.search(_A_NOT_A.sub("", text)))


def _as_digits(number: str) -> str:
    if number in _ENGLISH_NUMBERS:
        return str(_ENGLISH_NUMBERS.index(number) + 2)
    if not HAN.match(number):
        return number
    total = digits = 0
    for character in number:
        if character in _POWERS:
            total, digits = total + (digits or 1) * _POWERS[character], 0
        else:
            digits = digits * 10 + _DIGITS[character]
    return str(total + digits)


def _each_has_its_own(first: set[str] | set[int], second: set[str] | set[int]) -> bool:
    return not (first <= second or second <= first)


def _numbers_differ(first: str, second: str) -> bool:
    return _each_has_its_own(set(numbers(first)), set(numbers(second)))


def _counts_differ(first: str, second: str) -> bool:
    """Each has its own number of one thing: 3号楼 and 5号楼, or room 12 and room 14."""
    ours, theirs = _numbers_by_neighbour(first), _numbers_by_neighbour(second)
    return any(_each_has_its_own(ours[neighbour], theirs[neighbour]) for neighbour in ours.keys() & theirs.keys())


def _numbers_by_neighbour(text: str) -> dict[str, set[str]]:
    found: dict[str, set[str]] = {}
    for number in _NUMBER.finditer(text):
        before, after = (
            units(text[max(0, number.start() - 20) : number.start()])[-1:],
            units(text[number.end() :][:20])[:1],
        )
        for neighbour in [f"{unit}_" for unit in before if unit not in STOPWORDS] + [
            f"_{u}" for u in after if u not in STOPWORDS
        ]:
            found.setdefault(neighbour, set()).add(_as_digits(number[0]))
    return found


def _names_differ(first: str, second: str) -> bool:
    """Among Chinese words, any Latin word is a name."""
    pattern = _LATIN_NAME if HAN.search(first) and HAN.search(second) else _CODE

    def has_its_own(text: str, other: str) -> bool:
        names, joined = set(pattern.findall(other)), other.replace(" ", "").replace("-", "")
        return any(name not in names and (len(name) < 3 or name not in joined) for name in pattern.findall(text))

    return has_its_own(first, second) and has_its_own(second, first)


def _negation_alone(first: str, second: str) -> bool:
    """One wording is the other with a "not". Where more differs (不要钱, 免费), the verifier decides."""
    if negated(first) == negated(second):
        return False
    ours, theirs = (set(units(_NEGATION.sub(" ", text))) - _FILLER for text in (first, second))
    return len(ours ^ theirs) <= 1


def _routes(text: list[str]) -> set[tuple[str, str]]:
    """(from, to) pairs of the content words around each "to"."""
    routes = set()
    once = {unit for unit, count in Counter(text).items() if count == 1} - _FILLER
    for place, unit in enumerate(text):
        if unit in _ONWARD or unit in _BACKWARD:
            before = [word for word in text[max(0, place - _REACH) : place] if word in once]
            after = [word for word in text[place + 1 : place + 1 + _REACH] if word in once]
            routes |= {(a, b) if unit in _ONWARD else (b, a) for a in before for b in after}
    return routes


def _reversed(first: str, second: str) -> bool:
    ours, theirs = _routes(units(first)), _routes(units(second))
    return len(ours & {(b, a) for a, b in theirs}) > len(ours & theirs)


def _swapped(first: str, second: str) -> bool:
    """Two things change places around the same words: "can a teacher message a student"."""
    ours, theirs = units(first), units(second)
    differing = [n for n, (a, b) in enumerate(zip(ours, theirs, strict=False)) if a != b]
    if len(ours) != len(theirs) or not differing or differing[-1] - differing[0] > _LONGEST_SWAP:
        return False
    ours, theirs = (text[differing[0] : differing[-1] + 1] for text in (ours, theirs))
    cuts = [(a, b) for a, b in combinations(range(1, len(ours)), 2) if ours[b:] + ours[a:b] + ours[:a] == theirs]
    return bool(cuts) and not any(_CONJUNCTIONS.intersection(ours[a:b]) for a, b in cuts)


_CHECKS = {
    "number": _numbers_differ,
    "name": _names_differ,
    "negation": _negation_alone,
    "direction": _reversed,
    "roles": _swapped,
}
