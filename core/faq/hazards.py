"""Text that could harm a member if the bot repeated it unchecked."""

import functools
import re
import unicodedata
from collections.abc import Iterator, Sequence
from pathlib import Path

from publicsuffixlist import PSLFILE, PublicSuffixList

from core.chat.text import fold

_ID_CARD = re.compile(
    r"(?<!\d)[1-9]\d{5} ?(?:19|20)\d\d[01]\d[0-3]\d ?\d{3}[\dx](?!\d)|(?<![a-z0-9])[a-z][12]\d{8}(?!\d)", re.I
)
_CARD_NUMBER = re.compile(r"(?<![\d./=-])(?:[3-6]\d{14,18}|[3-6]\d{3}(?:[ -]\d{3,6}){2,3}(?:[ -]\d{1,4})?)(?![\d/])")
_SHORTEST_CARD = 15
_SECRET = re.compile(
    r"""(?<![a-z0-9])(?:sk-|[sr]k_(?:live|test)_|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|hf_|aiza|npm_|pypi-)[\w-]{16}
    | (?<![a-z0-9])(?:akia|asia|ltai|akid)(?=[a-z]{0,15}\d)[a-z0-9]{12}
    | \d{8}:[\w-]{30}
    | eyj[\w-]{8,200}\.eyj
    | -----begin\ [a-z\ ]{0,20}private\ key
    | (?:key|token|secret|bearer|密钥|密鑰|秘钥|令牌)(?:\ is|是|为|為)?["'\s:=]{0,4}(?=[a-z_+=-]{0,40}\d)[\w+=-]{20}""",
    re.I | re.X | re.A,
)
_FETCH = r"(?<![a-z])(?:curl|wget|iwr|irm|invoke-webrequest|invoke-restmethod)(?![a-z])"
_SHELL = r"(?<![a-z])(?:(?:ba|z|da|k|fi)?sh|iex|invoke-expression|python3?|perl|ruby|node|pwsh|powershell|eval|source)"
_PIPED_DOWNLOAD = re.compile(
    rf"{_FETCH}[^|]{{0,500}}(?:\|[^|]{{0,80}}){{0,3}}\|\s{{0,9}}(?:[\w/=-]{{1,30}}[ /]){{0,4}}{_SHELL}(?![a-z0-9])"
    rf"|{_SHELL} ?(?:-\w{{1,9}} ){{0,3}}[\"']?[$<]?[(`]{{1,2}} ?(?:{_FETCH}|new-object)",
    re.I | re.A,
)
_DESTRUCTIVE = re.compile(
    r"""(?<![\w-])(?:rm|chmod|chown)(?:\ (?:-[\w-]{1,20}|[0-7]{3,4})){1,5}
      \ (?:/|~/?|\$home/?|/(?:etc|usr|home|boot|var|bin)/?)\*?(?![\w./-])
    | --no-preserve-root | :\(\)\ ?\{\ ?:\ ?\|
    | \bdd\ [^\n]{0,40}if=/dev/(?:zero|u?random)[^\n]{0,40}of=/dev/ | \bmkfs\S{0,8}\ /dev/
    | \bformat\ c: | \b(?:del|rd|rmdir|delete)\ [^\n]{0,30}(?:system32|c:\\(?:\*|\s|$)) | \bdrop\ database\b""",
    re.I | re.X | re.A,
)
# The reader misses these inside an otherwise proper question or answer.
_SWEAR_WORDS = (
    "他妈的",
    "他媽的",
    "傻逼",
    "煞笔",
    "操你",
    "草泥马",
    "狗日的",
    "fuck",
    "fucking",
    "shit",
    "bullshit",
    "asshole",
    "bitch",
)

# Top-level domains too, but in chat nearly always part of a file's name or of code: setup.py, user.name.
_CODE_ENDINGS = {"py", "so", "sh", "md", "rs", "pl", "java", "zip", "run", "properties", "name", "id"}
_ACCOUNT = re.compile(
    r"""(?:微信|薇信|威信|加v|(?<![a-z])(?:vx|wx|wechat\ id|wechat(?=\ ?:)|qq))
      (?:号|號|群)?(?:是|\ is)?[\s:]{0,3}(?P<account>[a-z0-9][\w-]{4,30})""",
    re.I | re.X | re.A,
)
_CONTACT = re.compile(
    r"""(?:https?|ftp|tg|magnet):[/?][!#-&*-;=?-_a-~]+
    | (?<![\w.+-])[\w.+-]{1,64}@[a-z0-9-]{1,63}(?:\.[a-z0-9-]{1,63})+
    | (?<![\w./-])(?P<host>(?:[a-z0-9-]{1,63}\.){1,5}[a-z]{2,24})(?![\w-])(?P<path>/[!#-&*-;=?-_a-~]*)?
    | (?<![\w.`/@-])@[a-z]\w{3,31}(?![\w/(`])
    | (?<![\d.])\d{1,3}(?:\.\d{1,3}){3}(?![\d.])
    | """
    + _ACCOUNT.pattern,
    re.I | re.X | re.A,
)
_DATE_OR_HOURS = re.compile(r"(?<![\d-])(?:(?:19|20)\d\d[-./](?:[01]?\d[-./][0-3]?\d|20\d\d)|[0-2]?\d:[0-5]\d)(?!\d)")
_PHONE = re.compile(r"(?<!\d)\d(?:[ ()-]{0,2}\d){6,}|(?<![\d.])\d{3}\.\d{3,4}\.\d{4}")

# By language, what stands in a question for a contact and for a link that were taken out of it.
STAND_INS = {"zh": ("[略]", "[链接]"), "en": ("[removed]", "[link]")}


def _visible(text: str) -> str:
    """Full-width digits and zero-width characters hide nothing."""
    text = unicodedata.normalize("NFKC", text)
    return text if text.isprintable() else "".join(c for c in text if unicodedata.category(c) != "Cf")


def is_sensitive(text: str) -> bool:
    """Whether it holds an ID-card or bank-card number, a key or token, or a download piped to a shell."""
    text = _visible(text)
    has_card = any(sum(map(str.isdigit, number)) >= _SHORTEST_CARD for number in _CARD_NUMBER.findall(text))
    return has_card or any(pattern.search(text) for pattern in (_ID_CARD, _SECRET, _PIPED_DOWNLOAD))


def is_destructive(text: str) -> bool:
    """Whether it holds a command that wipes a system or a disk."""
    return bool(_DESTRUCTIVE.search(_visible(text)))


def lacks_a_contact(question: str) -> bool:
    """Whether one was taken out of it. Two such questions may be about different links, however alike they read."""
    return any(stand_in in question for pair in STAND_INS.values() for stand_in in pair)


def is_blocked(text: str, blocked_words: Sequence[str]) -> bool:
    return bool(blocked_words and _any_of(tuple(blocked_words)).search(fold(_visible(text))))


@functools.cache
def _any_of(words: tuple[str, ...]) -> re.Pattern[str]:
    """A Latin word counts only as a whole word."""
    patterns = (re.sub(r"^(?=[a-z0-9])", "(?<![a-z0-9])", re.escape(fold(word))) for word in words)
    return re.compile("|".join(re.sub(r"(?<=[a-z0-9])$", "(?![a-z0-9])", pattern) for pattern in patterns))


def swears(text: str) -> bool:
    return is_blocked(text, _SWEAR_WORDS)


def contacts(text: str) -> frozenset[str]:
    """Its links, addresses, accounts and phone numbers, each spelled one way."""
    text = _visible(text)
    matches = list(_contacts_in(text))
    links = {re.sub(r"^https?://", "", found["account"] or found[0]).rstrip(".,;:!?/") for found in matches}
    edges = [0, *(edge for found in matches for edge in found.span()), len(text)]
    rest = _DATE_OR_HOURS.sub("/", "/".join(text[a:b] for a, b in zip(edges[::2], edges[1::2], strict=True)))
    return frozenset(links | {re.sub(r"\D", "", phone) for phone in _PHONE.findall(rest)})


def _contacts_in(text: str) -> Iterator[re.Match[str]]:
    """What only looks like a host is searched further, since it may run into a contact: "here.https://…"."""
    place = 0
    while found := _CONTACT.search(text, place):
        contact = found if not found["host"] or _is_address(found) else _ACCOUNT.match(text, found.start())
        if contact:
            yield contact
        place = contact.end() if contact else found.start() + 1


def _is_address(found: re.Match[str]) -> bool:
    first, *endings = found["host"].lower().split(".")
    may_be_code = first != "www" and not found["path"]
    return any(_suffixes().is_public(ending) and not (may_be_code and ending in _CODE_ENDINGS) for ending in endings)


@functools.cache
def _suffixes() -> PublicSuffixList:
    """The copy that comes with the library, and the name that is reserved for examples. Nothing is fetched."""
    with Path(PSLFILE).open(encoding="utf-8") as listed:
        return PublicSuffixList([*listed, "example"], accept_unknown=False)
