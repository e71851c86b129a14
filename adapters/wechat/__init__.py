"""WeChat, through a Wechaty puppet service."""

from adapters.wechat.adapter import WeChatAdapter

__all__ = ["WeChatAdapter"]
