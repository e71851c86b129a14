"""What the puppet knows of rooms and their members. A message carries only their ids."""

from collections.abc import Callable
from dataclasses import dataclass

from wechaty_grpc.wechaty import PuppetStub

from adapters.lookups import Lookup


@dataclass(frozen=True, slots=True)
class Room:
    name: str = ""
    admins: frozenset[str] = frozenset()


class Rooms:
    def __init__(self, puppet: Callable[[], PuppetStub]) -> None:
        self._puppet = puppet
        self._rooms: Lookup[str, Room] = Lookup("room", self._fetch_room, Room())
        self._aliases: Lookup[tuple[str, str], str] = Lookup("the alias of", self._fetch_alias, "")
        self._nicknames: Lookup[str, str] = Lookup("contact", self._fetch_nickname, "")

    async def room(self, room_id: str) -> Room:
        return await self._rooms.get(room_id)

    async def names(self, room_id: str, member: str) -> list[str]:
        """The one that the room shows comes first. The account's own remark on a contact is private, and never used."""
        return list(filter(None, [await self._aliases.get((room_id, member)), await self._nicknames.get(member)]))

    async def _fetch_room(self, room_id: str) -> Room:
        room = await self._puppet().room_payload(id=room_id)
        return Room(room.topic, frozenset(filter(None, [room.owner_id, *room.admin_ids])))

    async def _fetch_alias(self, key: tuple[str, str]) -> str:
        member = await self._puppet().room_member_payload(id=key[0], member_id=key[1])
        return str(member.room_alias or member.name)

    async def _fetch_nickname(self, member: str) -> str:
        return str((await self._puppet().contact_payload(id=member)).name)
