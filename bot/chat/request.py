"""A command as a member gave it, and the message, member or entry that it points at."""

from dataclasses import dataclass, replace

from bot.wording import say
from core.chat.commands import Command, mistyped_command, parse_command
from core.chat.message import Message
from core.chat.text import HAN, Language, fold, language_of
from core.chat.turn import make_turn
from core.faq.entry import Entry, Excerpt
from core.group import Group
from core.group.quotes import resolve_quote
from core.replies.feedback import reply_by_message

_OFF = {"off", "undo", "取消"}


@dataclass(frozen=True)
class Request:
    group: Group
    message: Message
    command: Command
    argument: str
    # `command` is only a guess at what was meant.
    is_mistyped: bool = False

    @staticmethod
    def of(group: Group, message: Message) -> "Request | None":
        """A mention of the bot is a search."""
        if (meant := mistyped_command(message)) and not message.from_bot:
            return Request(group, message, meant, "", is_mistyped=True)
        parsed = parse_command(message.text) or ((Command.FAQ, message.text.strip()) if message.to_bot else None)
        return Request(group, resolve_quote(group, message), *parsed) if parsed and not message.from_bot else None

    @property
    def language(self) -> Language:
        if HAN.search(self.message.text) or (self.command is Command.FAQ and self.argument):
            return language_of(self.message.text)
        return self.group.profile.language or language_of(self.message.group_name)

    @property
    def is_off(self) -> bool:
        return not _OFF.isdisjoint(fold(self.argument).rstrip("。.!").split())

    def say(self, key: str, **values: object) -> str:
        return say(self.language, f"chat.{key}", **values)

    def quoted(self) -> Excerpt | None:
        """The member's message that it replies to, from the last week's turns, from an entry, or from the platform."""
        if turn := self.group.turn(self.message.reply_to):
            return Excerpt.of(turn)
        stored = next((said for said in self._stored() if said.id and said.id == self.message.reply_to), None)
        if stored or not (replied := self.message.replied):
            return stored
        author = self.group.member(replied.member, replied.sender)
        if author.forgotten or author.ignored:
            replied = replace(replied, text="", media=())
        return Excerpt.of(make_turn(replied, []))

    def entry(self) -> Entry | None:
        """The entry that the quoted message gave, asked or answered."""
        entries, quoted = self.group.faq.entries, self.message.reply_to
        if reply := reply_by_message(self.group, quoted):
            return entries.get(reply.entry)
        return next((e for e in entries.values() if any(said.id == quoted for said in e.shown_messages)), None)

    def member(self) -> tuple[str, str] | None:
        """The id and name of the member whom it quotes, mentions or names."""
        if quoted := self.quoted():
            return (quoted.member, quoted.sender) if quoted.sender else None
        for mention in self.message.mentions:
            if mention.member:
                names = (said.sender for said in self._stored() if said.member == mention.member)
                return mention.member, next(names, mention.text.lstrip("@").strip())
        name = " ".join(word for word in self.argument.split() if fold(word) not in _OFF).lstrip("@")
        named = {(said.member, said.sender) for said in self._stored() if name and said.sender == name and said.member}
        # A file without ids knows the same member by name alone.
        with_ids = named - {(name, name)} or named
        return with_ids.pop() if len(with_ids) == 1 else None

    def _stored(self) -> list[Excerpt]:
        return [said for entry in self.group.faq.entries.values() for said in entry.excerpts()]
