"""The chat commands. Each changes the group at most, and returns what to say."""

from dataclasses import dataclass, replace

from adapters.base import COMMENTS
from bot.chat import curating, lists, members
from bot.chat.request import Request
from bot.wording import say
from core.chat.commands import Command
from core.chat.text import Language, fold
from core.group import Mode
from core.loading import Models

_ADMINS_ONLY = {Command.SAVE, Command.FIX, Command.DROP, Command.IGNORE, Command.MODE}
_MODES = {mode.value: mode for mode in Mode} | {
    "自动": Mode.AUTO,
    "确定": Mode.SURE,
    "问答": Mode.ASKED,
    "静默": Mode.LISTEN,
}


def menu() -> dict[str, list[tuple[str, str]]]:
    """By language. One tap sends a command from it, so it leaves out the one that cannot be undone."""
    commands = [command for command in Command if command is not Command.FORGET]
    return {
        "en": [(command.value, say("en", f"menu.{command}")) for command in commands],
        "zh": [(command.value, say("zh", f"menu.{command}")) for command in commands],
    }


@dataclass(frozen=True)
class Commands:
    models: Models
    default_mode: Mode
    public_url: str

    def answer(self, request: Request) -> str | None:
        """A command that was missed is carried out, but it is too late to say so."""
        try:
            text = self._carry_out(request)
        except lists.Unclear as unclear:
            text = str(unclear)
        return None if request.message.missed else text

    def llm_note(self, language: Language) -> str:
        """The end of /help."""
        consultant = self.models.consultant
        return "\n\n" + say(language, "llm.help", destination=consultant.llm.destination) if consultant else ""

    def _carry_out(self, request: Request) -> str | None:
        message, command = request.message, request.command
        listening = request.group.mode(message.topic, self.default_mode) is Mode.LISTEN
        if listening and not (command is Command.FORGET or (message.from_admin and command in _ADMINS_ONLY)):
            return None
        if request.is_mistyped:
            return request.say("mistyped", usage=say(request.language, f"usage.{command}"))
        if command in _ADMINS_ONLY and not message.from_admin:
            return request.say("admins_only")
        match command:
            case Command.FAQ:
                return self._faq(request)
            case Command.UNANSWERED:
                return lists.show(request, lists.unanswered(request.group, request.language))
            case Command.HELP:
                return request.say("help") + self.llm_note(request.language)
            case Command.MODE:
                return self._mode(request)
            case Command.FORGET:
                return members.forget(request)
            case Command.IGNORE:
                return members.ignore(request)
            case Command.SAVE:
                return curating.save(request, self.models)
            case Command.FIX:
                return curating.fix(request, self.models)
            case Command.DROP:
                return curating.drop(request)

    def _faq(self, request: Request) -> str:
        quoted, now = request.quoted(), request.message.time
        query = request.argument or (quoted.text if quoted else "")
        return lists.show(
            request, lists.closest(request.group, self.models, query, request.language, now, self.public_url)
        )

    def _mode(self, request: Request) -> str:
        group, topic = request.group, request.message.topic
        if topic.startswith(COMMENTS):
            topic = ""
        if not (mode := _MODES.get(fold(request.argument).rstrip("。.!").removesuffix("模式"))):
            return request.say("mode_now", mode=say(request.language, f"mode.{group.mode(topic, self.default_mode)}"))
        group.profile = replace(group.profile, modes=group.profile.modes | {topic: mode})
        return request.say("mode_topic" if topic else "mode_group", mode=say(request.language, f"mode.{mode}"))
