"""WeChat's own XML, which some puppets hand on as a message's text."""

import html
import re
from xml.etree import ElementTree

from core.chat.message import Quote

# Starting there leaves out "sender:" and any DOCTYPE, and so every entity that could expand.
_ROOT = re.compile(r"<(?:msg|sysmsg)[\s>]")
_QUOTING, _ANNOUNCING, _TEXT = "57", "87", "1"


class Xml:
    """Text that is no such XML has no fields."""

    def __init__(self, text: str) -> None:
        # Web puppets give it as HTML.
        text = text if _ROOT.search(text) else html.unescape(text.replace("<br/>", "\n"))
        try:
            self._root = ElementTree.fromstring(text[start.start() :] if (start := _ROOT.search(text)) else "")
        except ElementTree.ParseError:
            self._root = ElementTree.Element("none")

    def field(self, path: str) -> str:
        return (self._root.findtext(path) or "").strip()

    @property
    def is_from_wechat(self) -> bool:
        return self._root.tag == "sysmsg"

    def recalled_id(self) -> str:
        """A web puppet has only the second."""
        return self.field("revokemsg/newmsgid") or self.field("revokemsg/msgid")

    def announcement(self) -> str:
        if self.field("appmsg/type") == _ANNOUNCING:
            return self.field("appmsg/textannouncement")
        return self.field("mmchatroombarannouncememt/content")  # sic

    def announcer(self) -> str:
        found = re.search(r"<fromusr>([\w@-]+)<", self.field("mmchatroombarannouncememt/xmlcontent"))
        return found[1] if found else ""

    def quoting(self) -> tuple[Quote, str] | None:
        """The quote and the sender's own words. The quoted id is of no use, as puppet-xp makes its ids up."""
        if self.field("appmsg/type") != _QUOTING:
            return None
        quoted = self.field("appmsg/refermsg/content")
        if self.field("appmsg/refermsg/type") != _TEXT:
            quoted = Xml(quoted).field("appmsg/title")
        return Quote(self.field("appmsg/refermsg/displayname"), quoted), self.field("appmsg/title")
