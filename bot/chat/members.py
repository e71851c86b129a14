"""/forget and /ignore."""

from dataclasses import replace

from bot.chat.request import Request
from core.chat.commands import Command
from core.chat.text import fold
from core.group import member_key
from core.learning import withdrawal

# These reach all of a member's kept turns, which the store must load first.
ABOUT_A_MEMBER = {Command.FORGET, Command.IGNORE}
_ONESELF = {"", "me", "我"}


def members_concerned(request: Request) -> list[str]:
    return [request.message.member, request.message.sender, *(request.member() or ())]


def forget(request: Request) -> str:
    """Erasing cannot be undone, so any doubt about who is meant gets a question."""
    group, message = request.group, request.message
    own, named = (message.member, message.sender), request.member()
    if named and named[0] != message.member:
        if request.is_off:
            return request.say("remember_own")
        if not message.from_admin:
            return request.say("forget_own")
        withdrawal.forget(group, *named, by_name=True)
        return request.say("forgotten_other")
    if request.is_off:
        withdrawal.remember(group, *own)
        return request.say("remembered")
    has_argument = fold(request.argument).strip(" .!。") not in _ONESELF
    if not named and (message.mentions or has_argument or (message.from_admin and message.reply_to)):
        return request.say("who" if message.from_admin else "forget_own")
    withdrawal.forget(group, *own)
    return request.say("forgotten_namesake" if withdrawal.has_words_by_name(group, message.sender) else "forgotten")


def ignore(request: Request) -> str:
    group = request.group
    if not (named := request.member()):
        return request.say("who")
    group.members[member_key(*named)] = replace(group.member(*named), ignored=not request.is_off)
    if request.is_off:
        return request.say("heeded")
    withdrawal.withdraw_author(group, named[0])
    return request.say("ignored")
