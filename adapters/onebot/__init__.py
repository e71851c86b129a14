"""QQ, through a OneBot v11 program's WebSocket server."""

from adapters.onebot.adapter import OneBotAdapter

__all__ = ["OneBotAdapter"]
