"""How clients head a copied message: a name, perhaps a time, then the words. A member's own line can look the same."""

import re
from collections import Counter
from dataclasses import dataclass, replace

from adapters.history.blocks import Line, in_context
from adapters.history.source import Source
from adapters.history.times import CLOCK, DATE, WEEKDAY

FULL_TIME = re.compile(rf"(?P<time>{DATE}(?: ?{WEEKDAY})?[ ,]{{0,3}}{CLOCK})")
# Mail from the phone app has one of these before each day.
DAY_RULE = re.compile(rf"[—–-]{{3,}}+\s*+(?P<day>{DATE})\s*+[—–-]{{3,}}+$")

_NAME = r"(?P<name>[^\s「\">].{0,59}?)"
_PLAIN_NAME = r"(?P<name>[^\s「\">:：][^:：]{0,59}?)"
_DAY = rf"(?:(?:(?P<month_day>[0-9]{{1,2}}[-/月][0-9]{{1,2}}日?)|今天|昨天|前天|Today|Yesterday|{WEEKDAY}) ?)?"
_LEAST_HEADINGS = 2

# The fields of a notice, and the marks of a list.
_LABEL = re.compile(
    r"(?:时间|時間|日期|地址|地点|地點|电话|電話|手机|热线|邮箱|网址|链接|费用|价格|金额|材料|如下|以下|步骤|流程|方式|方法|要求"
    r"|注意|事项|备注|提示|说明|密码|账号|户名|截止|联系人|[上中下]午|[早晚]上|工作日|周末|节假日|夏季|冬季|[夏冬]天|例如|比如|另外"
    rf"|{WEEKDAY}|\s{DATE}|第[一二三四五六七八九十0-9]{{1,2}}[步条种])$"
    r"|(?:^|\s)(?:address|phone|tel|e-?mail|hours|time|date|deadline|price|cost|fees?|notes?|warning|error|example|link"
    r"|url|https?|password|steps?(?: [0-9]+)?|p\.?s\.?|edit|update|week(?:day|end)s?|mon-fri|(?:mon|tues|wednes|thurs"
    r"|satur|sun)days?|at|from|until|by|is|are|this|following)$"
    r"|^(?:[0-9]{1,2}(?:\.\s|[、)）]|\.[^0-9])|[(（][0-9]|[-*•·]\s|[①-⑳])",
    re.IGNORECASE,
)
_SENTENCE = re.compile(r"[,，。?？;；]|[\u3400-\u9fff]{13}|(?:\S++\s){4}")


@dataclass(frozen=True)
class Form:
    pattern: re.Pattern[str]
    # How many headings it has to find, as a share of the most that any form finds.
    share: float = 0.7
    # A blank line stands before each heading.
    spaced: bool = False
    time_below: bool = False
    # The words follow on the heading's own line.
    inline: bool = False
    # Names that head several messages, and so are a member's however they look.
    names: frozenset[str] = frozenset()

    @property
    def has_clock(self) -> bool:
        return "clock" in self.pattern.groupindex

    def heading(self, line: Line) -> re.Match[str] | None:
        if found := DAY_RULE.match(line.text):
            return found
        if not (found := self._candidate(line)):
            return None
        if found["name"] in self.names or self.time_below or (not line.before and "time" in found.re.groupindex):
            return found
        # A heading's words, or what a colon has announced.
        goes_on = line.before.endswith((":", "：")) or (not self.inline and self.pattern.match(line.before))
        return None if goes_on or _SENTENCE.search(found["name"]) else found

    def knowing_names(self, source: Source) -> "Form":
        lines = in_context(text for _, text in source.lines())
        counts = Counter(found["name"] for line in lines if (found := self._candidate(line)))
        return replace(self, names=frozenset(name for name, count in counts.items() if count > 1))

    def _candidate(self, line: Line) -> re.Match[str] | None:
        if (self.spaced and line.before) or (self.time_below and not FULL_TIME.fullmatch(line.after)):
            return None
        found = self.pattern.match(line.text)
        return found if found and (self.time_below or not _LABEL.search(found["name"].strip())) else None


def _spaced_or_not(pattern: str, share: float = 0.7, inline: bool = False) -> tuple[Form, Form]:
    form = Form(re.compile(pattern), share, inline=inline)
    return replace(form, spaced=True), form


# The first that finds enough headings is taken, so the stricter ones come first.
_FORMS = (
    *_spaced_or_not(rf"{_NAME}[\s(（\[]{{1,9}}+{FULL_TIME.pattern}[)）\]]?[:：]?$", 0.3),
    *_spaced_or_not(rf"\[?{FULL_TIME.pattern}\]?\s++{_NAME}[:：]?$", 0.3),
    Form(re.compile(rf"{_NAME}[:：]?$"), 0.3, time_below=True),
    Form(re.compile(rf"\[?{FULL_TIME.pattern}\]?\s++{_PLAIN_NAME}(?:：|: )"), 0.3, inline=True),
    Form(re.compile(rf"{_PLAIN_NAME}[\s(（\[]{{1,9}}+{FULL_TIME.pattern}[)）\]]?(?:：|: )"), 0.3, inline=True),
    *_spaced_or_not(rf"{_PLAIN_NAME}\s++{_DAY}(?P<clock>{CLOCK})[:：]?$", 0.4),
    *_spaced_or_not(rf"{_PLAIN_NAME}\s*+[:：]$", 0.4),
    *_spaced_or_not(r"(?P<name>[^\s「\">:：][^:：,，。?？]{0,31}+)(?:：|: )(?=\s*+\S)", inline=True),
)


def form_of(head: str) -> Form | None:
    """The form that the first lines have. A few lines of title may stand above them."""
    lines = [line for line in in_context(head.split("\n")) if line.text]
    counts = {
        form: sum(bool((found := form.heading(line)) and found.re is not DAY_RULE) for line in lines) for form in _FORMS
    }
    for form, count in counts.items():
        # Blank lines may also part one conversation from the next.
        is_the_rule = count >= 0.7 * counts[replace(form, spaced=False)]
        if is_the_rule and count >= max(_LEAST_HEADINGS, form.share * max(counts.values()), len(lines) / 20):
            return form
    return None
