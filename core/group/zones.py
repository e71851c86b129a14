"""Time zones, which decide when a group's "today" ends."""

from zoneinfo import ZoneInfo

from core.errors import UserError


def zone_named(name: str) -> ZoneInfo:
    try:
        return ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        raise UserError(f"{name!r} is no time zone. Write one like Asia/Shanghai, Europe/Berlin or UTC.") from None
