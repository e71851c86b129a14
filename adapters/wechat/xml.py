"""Recalls and announcements, which puppets hand on as WeChat's own XML."""

import html
import re
from xml.etree import ElementTree

# Starting there leaves out "sender:" and any DOCTYPE, and so every entity that could expand.
_ROOT = re.compile(r"<(?:msg|sysmsg)[\s>]")
_ANNOUNCING = "87"


class Xml:
    """Text that is no such XML has no fields."""

    _root: ElementTree.Element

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
