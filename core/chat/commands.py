"""The chat commands' names. A command is no turn, in live chat or in a log."""

import re
from difflib import get_close_matches
from enum import StrEnum

from core.chat.message import Message
from core.chat.text import HAN, fold


class Command(StrEnum):
    FAQ = "faq"
    UNANSWERED = "unanswered"
    FORGET = "forget"
    HELP = "help"
    SAVE = "save"
    FIX = "fix"
    DROP = "drop"
    IGNORE = "ignore"
    MODE = "mode"


_ALIASES = {
    Command.FAQ: "问答 查询 搜索",
    Command.UNANSWERED: "未答 待答",
    Command.FORGET: "忘记我 忘记",
    Command.HELP: "帮助",
    Command.SAVE: "收录 保存",
    Command.FIX: "更正 修改",
    Command.DROP: "删除",
    Command.IGNORE: "忽略",
    Command.MODE: "模式",
}
_TYPED = {name: command for command, aliases in _ALIASES.items() for name in (command.value, *aliases.split())}
# Telegram itself sends /start.
_NAMES = _TYPED | {"start": Command.HELP}
_LONGEST_CHINESE_NAME = max(len(name) for name in _NAMES if HAN.match(name))
# A Latin name may run straight into Chinese: "/faq物业".
_NAME = re.compile(r"\s*[/／]([A-Za-zＡ-Ｚａ-ｚ]+(?:(?![\w/.-])|(?=[\u3400-\u9fff]))|[\u3400-\u9fff]+)")
_BEFORE_ARGUMENT = re.compile(r"(?:@[A-Za-z0-9_]+bot\b)?[\s:：,，、。！？]*", re.IGNORECASE)


def parse_command(text: str) -> tuple[Command, str] | None:
    """The command and its argument. Chinese has no spaces, so its names may run into the argument."""
    if not (found := _NAME.match(text)):
        return None
    word = found[1]
    for length in range(min(len(word), _LONGEST_CHINESE_NAME), 1, -1) if HAN.match(word) else [len(word)]:
        if command := _NAMES.get(fold(word[:length])):
            return command, _BEFORE_ARGUMENT.sub("", text[found.start(1) + length :], count=1).strip()
    return None


def mistyped_command(message: Message) -> Command | None:
    """What an admin most likely meant. Anything less like one of ours may be another bot's command, or a path."""
    if not message.from_admin or not (found := _NAME.match(message.text)) or parse_command(message.text):
        return None
    word = fold(found[1])
    names = [name for name in _TYPED if abs(len(name) - len(word)) <= 1 and (len(name) == len(word) or name.isascii())]
    # One slip leaves 1/2 of a two-letter name, 2/3 of a three-letter one, and at least 3/4 of the others.
    close = get_close_matches(word, names, 1, cutoff=0.75 if len(word) > 3 else 0.66 if word.isascii() else 0.5)
    return _TYPED[close[0]] if close else None


def is_command(message: Message) -> bool:
    return bool(parse_command(message.text) or mistyped_command(message))
