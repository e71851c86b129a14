"""QQ, through a OneBot v11 program."""

from adapters.onebot.adapter import OneBotAdapter

__all__ = ["OneBotAdapter"]
