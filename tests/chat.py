"""A scripted chat through the real pipeline and the shipped models."""

import itertools
from dataclasses import replace
from datetime import datetime, timedelta

from bot.chat.commands import Commands
from bot.chat.request import Request
from core.chat.message import Kind, Message
from core.chat.turn import make_turn
from core.group import Group, Mode
from core.outcomes import Answered, Closed, Silent
from core.pipeline import Pipeline, Rules

START = datetime.fromisoformat("2026-03-02T09:00:00+08:00")

HOURS = "物业办公室几点上班？"
HOURS_ANSWER = "物业早上八点半上班，下午五点半下班"
HOURS_REWORDED = "物业办公室是几点开始上班啊"
PHONE = "物业的电话是多少？"
PHONE_ANSWER = "物业电话是 0571-88886666"


class Chat:
    def __init__(self, models, group="g", **rules):
        self.models, self.group, self.rules = models, Group(group), Rules(**rules)
        self.now = START
        self.outcomes, self.events = [], []
        self._ids = itertools.count(1)

    @property
    def faq(self):
        return self.group.faq

    @property
    def entry(self):
        (entry,) = self.faq.entries.values()
        return entry

    def take(self, event):
        self.events.append(event)
        self._step(lambda pipeline: pipeline.take(event))

    def happen(self, kind, *fields, **more):
        self.take(kind(self.group.id, self.now, *fields, **more))

    def say(self, sender, text="", after=20, **fields):
        self.now += timedelta(seconds=after)
        fields = {"id": str(next(self._ids)), "time": self.now, "sender_id": f"id-{sender}", **fields}
        self.take(message := Message(group=self.group.id, sender=sender, text=text, **fields))
        return message.id

    def wait(self, **duration):
        self.now += timedelta(**duration)
        self._step(lambda pipeline: pipeline.advance(self.now))

    def fill(self, turns=10, **fields):
        for _ in range(turns):
            self.say("阿猫", after=1, kind=Kind.STICKER, **fields)

    def teach(self, question=HOURS, answer=HOURS_ANSWER, asker="小周", by="老李", **fields):
        """Returns the two messages' ids, an hour later."""
        asked = self.say(asker, question)
        answered = self.say(by, answer, reply_to=asked, **fields)
        self.say(asker, "谢谢")
        self.fill()
        self.wait(hours=1)
        return asked, answered

    def ask(self, question=HOURS, asker="小吴", **fields):
        """The bot's reply or silence, or None where it saw no question. A reply gets the message id "bot-<id>"."""
        asked = self.say(asker, question, **fields)
        self.wait(seconds=3)
        if reply := self.group.replies.get(asked):
            self.group.replies[asked] = replace(reply, message_id=f"bot-{asked}")
        return self.decision(asked)

    def decision(self, asked):
        answered = [o for o in self.outcomes if isinstance(o, Answered) and o.reply.asking == asked]
        silent = [o for o in self.outcomes if isinstance(o, Silent) and o.asking == asked]
        return next(iter(answered + silent[-1:]), None)

    def closed(self, asked):
        return next((o for o in reversed(self.outcomes) if isinstance(o, Closed) and o.asking == asked), None)

    def command(self, sender, text, public_url="", **fields):
        self.say(sender, text, **fields)
        return Commands(self.models, Mode.AUTO, public_url).answer(Request.of(self.group, self.events[-1]))

    def _step(self, act):
        act(pipeline := Pipeline(self.group, self.models, self.rules))
        self.outcomes += pipeline.outcomes


def turn(text, sender="someone", **fields):
    return make_turn(Message(group="g", id=fields.pop("id", "1"), time=START, sender=sender, text=text, **fields), [])


def replied(decision):
    return isinstance(decision, Answered)
