"""Pasted errors and logs, without what differs from one run or machine to the next."""

import re
import string

_LONGEST_LINE = 300
_FRAME = re.compile(r'\s*(?:File ".*", line \d+|at \S.*(?::\d+\)?|\))$|#?\d+:? +0x[0-9a-f]+|[\^~ ]+$|```\w*$)')
_BEFORE_FRAMES = re.compile(r"Traceback \(most recent call last\):?")
_ROUTINE = re.compile(r"\W{0,4}(?:INFO|DEBUG|TRACE)\b")
_ERROR = re.compile(
    r"(?:Error|Exception)\b(?::|$)|\b(?:ERROR|FATAL|CRITICAL|ERR!)|\b(?i:error|fatal|panic)(?:\[\w+\])?:|错误 ?[A-Z]?\d"
)
_TIMESTAMP = re.compile(
    r"\[?(?:\d{4}[-/]\d\d[-/]\d\d[T ]\d\d:\d\d(?::\d\d)?|\b\d\d:\d\d:\d\d)(?:[.,]\d+)?(?:Z|[+-]\d\d:?\d\d)?\]?"
)
_QUESTION_AFTER = re.compile(r"[,，][^,，]{0,60}[?？]$")
_FOLDERS = re.compile(r"(?<![\w/:.])(?:[A-Za-z]:\\|~?/|\./)(?:[\w.@+-]{1,64}[/\\]){1,20}")
_PLACE = re.compile(r"(?<=\w)\.\w{1,4}\b(:\d+(?::\d+)?|\(\d+,\d+\))|(,? (?:on |at )?line \d+|\b0x[0-9a-f]{9,16}\b)")


def _steady(line: str) -> str:
    line = _FOLDERS.sub("", line[:_LONGEST_LINE])
    return _PLACE.sub(lambda found: found[0].removesuffix(found[1] or found[2]), line).strip()


def _lines(text: str) -> list[str]:
    """Those that are no stack frame and no routine line of a log."""
    kept, in_frame = [], False
    for line in _TIMESTAMP.sub("", _BEFORE_FRAMES.sub("", text)).splitlines():
        in_frame = bool(_FRAME.match(line[:_LONGEST_LINE])) or (in_frame and line[:1].isspace())
        if line.strip() and not in_frame and not _ROUTINE.match(line):
            kept.append(line)
    return kept


def condensed(text: str) -> str:
    """The member's own words and the error itself. A text that holds no error is left as it is."""
    if not (_ERROR.search(text) or _BEFORE_FRAMES.search(text)):
        return text
    return "\n".join(map(_steady, _lines(text))) or text


def error_line(text: str) -> str:
    """The lines that state an error, as one, each from the word that says so."""
    return " ".join(filter(None, map(_error_in, condensed(text).splitlines())))


def _error_in(line: str) -> str:
    if not (found := _ERROR.search(line)):
        return ""
    start = len(line[: found.start()].rstrip(string.ascii_letters + string.digits))
    is_quoted = line.count("`", 0, start) % 2
    return _QUESTION_AFTER.sub("", line[start:].partition("`")[0] if is_quoted else line[start:])
