"""The chat commands' names. A command is no turn, in live chat or in a log."""

import re
from enum import StrEnum

from core.chat.text import fold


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
    Command.HELP: "帮助 start",
    Command.SAVE: "收录 保存",
    Command.FIX: "更正 修改",
    Command.DROP: "删除",
    Command.IGNORE: "忽略",
    Command.MODE: "模式",
}
_NAMES = {name: command for command, aliases in _ALIASES.items() for name in (command.value, *aliases.split())}
# A Latin name may run straight into Chinese: "/faq物业".
_COMMAND = re.compile(
    r"\s*[/／]([A-Za-z]+(?![\w/.-])|[A-Za-z]+(?=[\u3400-\u9fff])|[\u3400-\u9fff]+)(?:@\w+)?[\s:：]*(.*)", re.S
)


def parse_command(text: str) -> tuple[Command, str] | None:
    """The command and its argument."""
    found = _COMMAND.match(text)
    command = _NAMES.get(fold(found[1])) if found else None
    return (command, found[2].strip()) if found and command else None
