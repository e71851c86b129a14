"""A configured platform: its adapter, which groups it serves, and whether its backlog is read."""

import logging
import time

from adapters.base import Adapter, Roster
from adapters.connection import QUIET_SECONDS
from adapters.settings import PlatformSettings
from bot.chat.commands import menu
from bot.config import Settings
from core.group import Profile

# Anyone can add a Telegram bot to a group.
MAX_UNLISTED_GROUPS = 20
_MAX_REFUSALS_LOGGED = 10_000

log = logging.getLogger(__name__)


class Platform:
    def __init__(
        self,
        adapter: Adapter,
        settings: PlatformSettings,
        being_added_is_consent: bool = False,
        reuses_ids: bool = False,
        roster: Roster | None = None,
    ) -> None:
        self.adapter, self.name = adapter, adapter.name
        self.admins = frozenset(settings.admins)
        self.served: set[str] = set()
        self.reuses_ids = reuses_ids
        self._roster = roster
        self.has_private_chats = roster is not None
        # The groups that have yet to be told what the bot keeps, and where that is not under way.
        self.owed_notice: set[str] = set()
        self._listed = set(settings.groups)
        self._takes_any = being_added_is_consent and not settings.groups
        self._retired: dict[str, str] = {}
        self._refused: set[str] = set()
        self._backlog_read: float | None = None

    def remember(self, profiles: dict[str, Profile]) -> None:
        for group_id, profile in profiles.items():
            if profile.platform != self.name:
                continue
            if profile.moved_to:
                self.note_move(group_id, profile.moved_to)
            elif profile.present and self.admits(group_id):
                self.served.add(group_id)
                if not profile.notice_given:
                    self.owed_notice.add(group_id)

    def note_move(self, old_id: str, new_id: str) -> None:
        self._retired[old_id] = new_id
        if old_id in self.owed_notice:
            self.owed_notice.add(new_id)
        self.served.discard(old_id)
        if old_id in self._listed:
            self._listed.add(new_id)

    def current_id(self, group_id: str) -> str:
        return self._retired.get(group_id, group_id)

    def admits(self, group_id: str) -> bool:
        if group_id in self._retired:
            return False
        has_room = self._takes_any and len(self.served) < MAX_UNLISTED_GROUPS
        return has_room or group_id in self.served or group_id in self._listed

    def refuse(self, group_id: str) -> None:
        is_known = group_id in self._refused or group_id in self._retired
        if not is_known and len(self._refused) < _MAX_REFUSALS_LOGGED:
            self._refused.add(group_id)
            log.info("%s: ignoring group %s. To serve it, list it in %s.groups", self.name, group_id, self.name)

    async def current_admins(self, group_id: str) -> frozenset[str] | None:
        """With the operator's. None where the platform cannot tell now."""
        own = await self._roster.current_admins(group_id) if self._roster else None
        return None if own is None else own | self.admins

    async def is_admin(self, group_id: str, member: str) -> bool:
        return group_id in self.served and (
            member in self.admins or member in (await self.current_admins(group_id) or ())
        )

    async def is_member(self, group_id: str, member: str) -> bool:
        return group_id in self.served and self._roster is not None and await self._roster.is_member(group_id, member)

    def note_backlog(self, is_read: bool) -> None:
        self._backlog_read = time.monotonic() if is_read else None

    @property
    def is_current(self) -> bool:
        """Whether no messages means that the groups are silent."""
        read = self._backlog_read
        return self.adapter.state.ok and read is not None and time.monotonic() - read < 2 * QUIET_SECONDS


def configured_platforms(settings: Settings) -> list[Platform]:
    """Each library is imported only for those who use it."""
    platforms = []
    if settings.telegram.token:
        from adapters.telegram import TelegramAdapter

        adapter = TelegramAdapter(settings.telegram, menu())
        platforms.append(Platform(adapter, settings.telegram, being_added_is_consent=True, roster=adapter))
    if settings.wechat.endpoint or settings.wechat.token:
        from adapters.wechat import WeChatAdapter

        platforms.append(Platform(WeChatAdapter(settings.wechat, _show_qr_code), settings.wechat))
    if settings.onebot.url or settings.onebot.listen or settings.onebot.token:
        from adapters.onebot import OneBotAdapter

        platforms.append(Platform(OneBotAdapter(settings.onebot), settings.onebot, reuses_ids=True))
    return platforms


def _show_qr_code(content: str) -> None:
    import segno

    print("Scan this with WeChat to log in:")
    segno.make_qr(content).terminal(compact=True)
    print(flush=True)
