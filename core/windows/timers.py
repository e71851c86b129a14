"""When an open window next needs attention, if nobody speaks."""

from datetime import datetime, timedelta

from core.windows.asking import Asking

GIVE_UP = timedelta(hours=24)


def due(asking: Asking) -> datetime:
    give_up = asking.time + GIVE_UP
    return asking.reply_due or min(asking.hint_due or give_up, asking.settle_due or give_up, give_up)
