"""A question without its greetings, and the form in which two wordings count as word for word the same."""

import functools
import re

from core.chat.text import fold, word_list

_BREAK = r"[,.!?:;~、。…]"
_LONGEST_GREETING_RUN = 80
_FINAL_PARTICLES = "呀啊呢哈啦哇呐捏"
_EDGE_MARKS = " ,!?:;~、。…"
# Han characters one by one, words and numbers, and the symbols that change what they stand beside: C++, 3.1, -r, .net.
_MEANINGFUL = re.compile(
    r"(?<![a-z0-9_])\.(?=[a-z0-9])|(?<=[a-z0-9])[.:](?=[a-z0-9])|!(?==)|~(?=[/\d])"
    r"|[a-z]+|\d+|[^\s,.!?:;~'\"“”‘、。…·()《》【】「」`\u2600-\u27bf\ufe0f\U0001f000-\U0001faff]"
)


def _any_of(name: str) -> str:
    return "|".join(re.escape(phrase) for phrase in sorted(word_list(__package__, name), key=len, reverse=True))


_GREETINGS = _any_of("greetings.txt")
_HEAD = re.compile(
    rf"(?:(?:(?:{_GREETINGS})(?: ?{_BREAK}+|(?<=[\u3400-\u9fff]) )"
    rf"|(?:{_any_of('openers.txt')})(?:(?<![a-z])|(?= |{_BREAK})){_BREAK}*) ?)+"
)
_TAIL = re.compile(rf"(?:(?:{_BREAK} ?| (?=[\u3400-\u9fff]))(?:{_GREETINGS})){{1,3}}$")


@functools.lru_cache(maxsize=4096)
def plain(text: str) -> str:
    """The folded question without greetings, thanks and closing marks; all of it, if nothing else would be left."""
    folded = fold(text)
    core = folded.strip(_EDGE_MARKS).rstrip(".")
    if head := _HEAD.match(core):
        core = core[head.end() :]
    if tail := _TAIL.search(core, max(0, len(core) - _LONGEST_GREETING_RUN)):
        core = core[: tail.start()]
    return core.rstrip(_EDGE_MARKS + _FINAL_PARTICLES + ".") or folded


def verbatim(text: str) -> str:
    """Equal for wordings that differ only in case, width, script, spacing, punctuation, emoji and greetings."""
    core = plain(text)
    return " ".join(_MEANINGFUL.findall(core.replace("'", ""))) or core
