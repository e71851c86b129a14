"""What the OneBot program knows of the served groups: their names, members, mutes and past messages."""

import asyncio
import logging
import math
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Collection, Mapping
from dataclasses import dataclass
from typing import Any

from adapters.lookups import TIMEOUT_SECONDS, Lookup
from adapters.onebot.socket import Refused

ADMIN_ROLES = ("owner", "admin")
_GROUP_STEWARD = "2854196310"  # Q群管家
_EVERYONE = "0"
_PAGE = 20

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Member:
    name: str = ""
    role: str = ""
    is_robot: bool = False
    muted_until: float = 0


class Groups:
    """Nothing is asked about a group that is not served."""

    def __init__(self, call: Callable[..., Awaitable[Any]], served: Collection[str], me: str) -> None:
        self.me = me
        self._call, self._served = call, served
        self._names: Lookup[str, str] = Lookup("the name of", self._fetch_name, "")
        self._members: Lookup[tuple[str, str], Member] = Lookup("member", self._fetch_member, Member())
        # By group and member.
        self._muted_until: dict[tuple[str, str], float] = {}

    async def name(self, group: str) -> str:
        return await self._names.get(group) if group in self._served else ""

    async def member(self, group: str, member: str) -> Member:
        if member == _GROUP_STEWARD:
            return Member(is_robot=True)
        return await self._members.get((group, member)) if group in self._served and member.isdecimal() else Member()

    def heed(self, notice: Mapping[str, Any]) -> None:
        group, member = key = str(notice["group_id"]), str(notice.get("user_id"))
        if notice.get("notice_type") == "group_admin":
            self._members.forget(key)
        elif notice.get("notice_type") == "group_ban" and member in (self.me, _EVERYONE) and group in self._served:
            if notice["sub_type"] == "ban":
                seconds = notice.get("duration") or 0
                self._muted_until[key] = time.time() + (seconds if seconds > 0 else math.inf)
                log.warning("onebot: %s muted in group %s", "the account is" if int(member) else "members are", group)
            else:
                self._muted_until.pop(key, None)

    async def is_muted(self, group: str) -> bool:
        """As far as this connection was told. Admins may speak where all members are muted."""
        own, everyone = (self._muted_until.get((group, who), 0) > time.time() for who in (self.me, _EVERYONE))
        return own or (everyone and (await self.member(group, self.me)).role not in ADMIN_ROLES)

    async def message(self, group: str, message_id: int) -> Mapping[str, Any] | None:
        """Ids collide, so the program may give another chat's."""
        if group not in self._served:
            return None
        found: Mapping[str, Any] = await asyncio.wait_for(self._call("get_msg", message_id=message_id), TIMEOUT_SECONDS)
        return found if str(found.get("group_id", group)) == group and found["message_type"] == "group" else None

    async def announcements(self, group: str) -> list[Mapping[str, Any]]:
        """The oldest first. Not every program has them."""
        try:
            found = await self._call("_get_group_notice", group_id=int(group))
            return sorted(found, key=lambda one: one["publish_time"])
        except Exception as error:
            log.debug("onebot: no announcements for group %s (%s)", group, type(error).__name__)
            return []

    async def history(self, group: str) -> AsyncIterator[list[Mapping[str, Any]]]:
        """Pages from the newest back, each oldest first. A page repeats the message that it starts from."""
        given: set[int] = set()
        start: dict[str, object] = {}
        while True:
            try:
                answer = await self._call("get_group_msg_history", group_id=int(group), count=_PAGE, **start)
            except Refused:  # as an empty page is
                return
            page = [one for one in answer.get("messages") or () if one["message_id"] not in given]
            if not page:
                return
            page = page[::-1] if page[0]["time"] > page[-1]["time"] else page
            yield page
            given.update(one["message_id"] for one in page)
            # Lagrange reads the first of these, and NapCat and LLOneBot the others.
            oldest = page[0]["message_id"]
            start = {"message_id": oldest, "message_seq": page[0].get("message_seq", oldest), "reverseOrder": True}

    async def _fetch_name(self, group: str) -> str:
        return str((await self._call("get_group_info", group_id=int(group)))["group_name"])

    async def _fetch_member(self, key: tuple[str, str]) -> Member:
        info = await self._call("get_group_member_info", group_id=int(key[0]), user_id=int(key[1]))
        name = info.get("card") or info.get("nickname") or ""
        return Member(str(name), str(info["role"]), bool(info.get("is_robot")), info.get("shut_up_timestamp") or 0)
