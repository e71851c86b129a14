"""A Bot API server on loopback, for the real python-telegram-bot.

with TelegramServer() as telegram:
    ...  # start the bot with telegram.settings(), or a process with telegram.environment()
    asked = telegram.say("物业几点上班？", "小红")
    telegram.say("八点半", "老王", reply_to=asked)
    telegram.wait_for("八点半")
"""

import time
import zlib

from tests.servers.bot_api import MENTION, BotApi, Refusal, chat_member, units

ANONYMOUS_ADMIN = {"id": 1087968824, "is_bot": True, "first_name": "Group", "username": "GroupAnonymousBot"}


def entity(kind, text, part, **more):
    """The entity that covers the first `part` of `text`."""
    return {"type": kind, "offset": units(text[: text.index(part)]), "length": units(part), **more}


class TelegramServer(BotApi):
    """What members do."""

    def member_id(self, name):
        return str(10_000 + zlib.crc32(name.encode()))

    def mention(self, name):
        return f"@{name.lower()}_name "

    def user(self, name, **more):
        return {"id": int(self.member_id(name)), "is_bot": False, "first_name": name, **more}

    def say(self, text, sender="Alice", *, group=None, reply_to=None, topic=None, age=0, unseen=False, **fields):
        """Returns the message's id. It was written `age` seconds ago; `fields` go into the Bot API's message."""
        group = group or self.group
        if text is not None:
            mentions = [entity("mention", text, name) for name in MENTION.findall(text)]
            fields = {"text": text, "entities": mentions, **fields}
        if topic:
            root = {"message_id": int(topic), "date": 1, "chat": self.chat(group)}
            root["forum_topic_created"] = {"name": "Topic", "icon_color": 0}
            fields |= {"message_thread_id": int(topic), "is_topic_message": True, "reply_to_message": root}
        if reply_to:
            target = {k: v for k, v in self._messages[group, reply_to].items() if k != "reply_to_message"}
            thread = target.get("message_thread_id", int(reply_to))
            fields = {"message_thread_id": thread, **fields, "reply_to_message": target}
        message = self._post(group, {"from": self.user(sender), "date": int(time.time() - age), **fields})
        self.members[group].add(message["from"]["id"])
        if not unseen:
            self.push(message=message)
        return str(message["message_id"])

    def show(self, picture, sender="Alice", **more):
        file_id = f"AgACAgUAAx0CAAAAAA-{len(self._files):03}"
        self._files[file_id] = picture
        sizes = [
            {"file_id": id_, "file_unique_id": "u", "width": side, "height": side}
            for id_, side in (("thumbnail", 90), (file_id, 1280))
        ]
        return self.say(None, sender, photo=sizes, **more)

    def pin(self, message_id, sender="Alice", unseen=False):
        self._pins[self.group] = self._messages[self.group, message_id]
        self.say(None, sender, pinned_message=self._pins[self.group], unseen=unseen)

    def say_anonymously(self, text, *, group=None, as_chat=None, **more):
        """As the group's anonymous admin, or as another chat."""
        sender = {"from": ANONYMOUS_ADMIN, "sender_chat": self.chat(as_chat or group or self.group)}
        return self.say(text, group=group, **sender, **more)

    def say_privately(self, text, sender="Alice", language="en", **more):
        user = self.user(sender, language_code=language)
        return self.say(text, group=self.member_id(sender), **{"from": user}, **more)

    def press(self, sent, label, sender="Alice"):
        rows = sent.raw["reply_markup"]["inline_keyboard"]
        data = next(button["callback_data"] for row in rows for button in row if label in button["text"])
        press = {"id": f"press-{len(self._history)}", "from": self.user(sender), "chat_instance": "1", "data": data}
        self.push(callback_query={**press, "message": self._messages[sent.chat, sent.id]})

    def edit(self, message_id, text, group=None):
        key = group or self.group, message_id
        self._messages[key] = {**self._messages[key], "text": text, "entities": [], "edit_date": int(time.time())}
        self.push(edited_message=self._messages[key])

    def react(self, message_id, emoji, sender="Alice", group=None):
        reactions = {"old_reaction": [], "new_reaction": [{"type": "emoji", "emoji": emoji}]}
        self.push(
            message_reaction={
                **self._now_in(group),
                "message_id": int(message_id),
                "user": self.user(sender),
                **reactions,
            }
        )

    def echo(self, sent):
        """Hand the bot its own message."""
        self.push(message=self._messages[sent.chat, sent.id])

    def join(self, name, group=None):
        self.say(None, name, group=group, new_chat_members=[self.user(name)])

    def ban(self, name, group=None):
        self.push(chat_member=self._change(group, self.user(name), "member", "kicked"))

    def make_admin(self, name, group=None):
        self._admins[group or self.group].add(int(self.member_id(name)))
        self.push(chat_member=self._change(group, self.user(name), "member", "creator"))

    def leave(self, name, group=None):
        """A bot that is no admin may hear nothing of this, or of a demotion."""
        self.members[group or self.group].discard(int(self.member_id(name)))

    def demote(self, name, group=None):
        self._admins[group or self.group].discard(int(self.member_id(name)))

    def add_bot(self, group=None, admin=False):
        self._gone.pop(group or self.group, None)
        if admin:
            self._admins[group or self.group].add(self.me["id"])
        self.push(my_chat_member=self._change(group, self.me, "left", "administrator" if admin else "member"))

    def remove_bot(self, group=None):
        self._gone[group or self.group] = Refusal(403, "Forbidden: bot was kicked from the supergroup chat")
        self.push(my_chat_member=self._change(group, self.me, "member", "kicked"))

    def upgrade(self, group, supergroup, announce=True):
        self._gone[group] = Refusal(400, "Bad Request: group chat was upgraded", migrate_to_chat_id=int(supergroup))
        self._admins[supergroup] = self._admins[group]
        if announce:
            self.say(None, group=group, migrate_to_chat_id=int(supergroup))
            self.say(None, group=supergroup, migrate_from_chat_id=int(group))

    def _change(self, group, user, old, new):
        members = {"old_chat_member": chat_member(user, old), "new_chat_member": chat_member(user, new)}
        return {**self._now_in(group), "from": self.user("Owner"), **members}
