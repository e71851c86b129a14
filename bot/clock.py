"""The time where the bot runs, whose days decide when "today" has passed."""

from datetime import datetime


def local_now() -> datetime:
    return datetime.now().astimezone()
