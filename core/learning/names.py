"""Takes a member's name, flat and contacts out of what the FAQ will show, without leaving a hole in a sentence."""

import re
from collections.abc import Sequence

from core.chat.mentions import CODE
from core.chat.text import language_of
from core.faq.hazards import STAND_INS
from core.recognizer.reader import Reader, TaggedToken

_PERSONAL = re.compile(
    r"""(?P<link>(?:https?://|www\.|t\.me/)[!#-&*-;=?-_a-~]*[\w/])
    | (?<![\w.+-])[\w.+-]{1,64}@[a-z0-9-]{1,63}(?:\.[a-z0-9-]{1,63}){1,4}
    | (?<![\w.-])(?:(?:\+\d{1,3}[ -]?)?(?:1[3-9]\d[ -]?\d{4}[ -]?\d{4}
      |\(?\d{3}\)?[ -]\d{3}[ -]\d{4}|0\d{2,4}[ -]\d{3,4}[ -]?\d{3,4})
      |\+\d(?:[ -]?\d){7,13})(?![\w-])
    | (?:微信号?|加v|vx|wx|qq)(?:是|:|：|\ )?\ ?(?=[a-z_-]{0,20}\d)[a-z0-9][\w-]{4,20}
    | (?<![\w.-])(?:\d\d?-\d-\d{3,4}|\d\d?(?:栋|幢|号楼)(?:\d单元)?\d{3,4}室?
      |(?:flat|apt\.?|apartment)\ \d{1,4}[a-f]?)(?![\w-])""",
    re.I | re.X | re.A,
)
_CLAUSE = re.compile(r".+?(?:[,，;；。!！?？\n]+\s*|\.\s+|(?<=[\u3400-\u9fff]) +|$)", re.S)
_LONGEST_TAGGED = 600
# Log-odds from which a token that spells the sender's name is that name, and no word that happens to look like it.
_OWN_NAME = -3.0


def anonymous_question(reader: Reader, text: str, sender: str) -> str:
    """A clause that only says who asks is dropped. A contact that the question itself needs gets a stand-in."""
    clauses = list(_CLAUSE.finditer(text)) if len(text) <= _LONGEST_TAGGED else []
    if len(clauses) > 1:
        tokens = reader.tagged(text)
        kept = "".join(clause[0] for clause in clauses if not _only_says_who(clause, tokens, sender))
        if 0 < len(kept) < len(text):
            text = kept.strip(" \n,，;；")
    stand_ins = STAND_INS[language_of(text)]
    return "".join(
        part if n % 2 else _PERSONAL.sub(lambda found: stand_ins[bool(found["link"])], part)
        for n, part in enumerate(CODE.split(text))
    )


def without_addressee(reader: Reader, answer: str) -> str:
    """Cuts a leading "@name" that runs into the text, and belongs to nobody who has spoken lately."""
    if not re.match(r"@[^\x00-\x7f]", answer):
        return answer
    name_end = next((token.start for token in reader.tagged(answer) if token.start > 2 and token.name < 0), 0)
    return answer[name_end:].lstrip(" :：,，")


def _only_says_who(clause: re.Match[str], tokens: Sequence[TaggedToken], sender: str) -> bool:
    own = [token for token in tokens if clause.start() < token.end <= clause.end()]
    highest = max((token.name for token in own), default=-9.0)
    signed = len(sender) > 1 and sender.casefold() in clause[0].casefold() and highest > _OWN_NAME
    identifies = highest > 0 or signed or any(not found["link"] for found in _PERSONAL.finditer(clause[0]))
    return identifies and sum(max(token.aside, token.name) for token in own) > 0
