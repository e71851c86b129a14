"""The whole bot in this process, against the platforms' test servers."""

import asyncio
import itertools
from contextlib import asynccontextmanager

from bot.cli.options import stored
from bot.config import Settings
from bot.service.platform import configured_platforms
from bot.service.running import running
from core.store.inbox import Inbox
from core.store.store import UnknownGroup
from tests.chat import HOURS, HOURS_ANSWER
from tests.servers.far_end import PATIENCE_SECONDS, until

REPLY = "之前有人问过"
NO_ENTRY = "I have no entry for that."
_barriers = itertools.count()


class Live:
    def __init__(self, server, store, settings):
        self.server, self.store, self.settings = server, store, settings

    def replies(self):
        return self.server.sent_with(REPLY)

    async def hear(self, words, chat=None):
        return (await until(lambda: self.server.sent_with(words, chat)))[-1]

    async def read(self, look=lambda group: group, group=None):
        return await self.store.update(group or self.server.group, look)

    async def eventually(self, condition, group=None):
        async with asyncio.timeout(PATIENCE_SECONDS):
            while True:
                try:
                    if await self.read(condition, group):
                        return
                except UnknownGroup:
                    pass
                await asyncio.sleep(0.02)

    async def settled(self, group=None):
        """Returns when the bot has said all that it will say to the messages so far."""
        for _ in range(2):
            before = len(self.server.sent_with(NO_ENTRY))
            self.server.say("/faq zzzqqq", f"barrier{next(_barriers)}", group=group)
            await until(lambda before=before: len(self.server.sent_with(NO_ENTRY)) > before)
            await self.eventually(lambda g: not any(asking.reply_due for asking in g.open_askings()), group)

    async def teach(self, question=HOURS, answer=HOURS_ANSWER, by="老李", **where):
        """As of a quarter of an hour ago. Returns the two messages' ids."""
        asked = self.server.say(question, "小周", age=960, **where)
        answered = self.server.say(answer, by, age=940, reply_to=asked, **where)
        for _ in range(10):
            self.server.say("哈哈", "阿猫", age=920, **where)
        await self.settled(where.get("group"))
        return asked, answered

    async def waiting(self):
        return await Inbox(self.store.database).depths()


@asynccontextmanager
async def live(models, *servers, connected=True, **changes):
    settings = Settings().model_copy(update={server.name: server.settings(**changes) for server in servers})
    platforms = configured_platforms(settings)
    async with stored(settings) as store, running(settings, store, models, platforms):
        await until(lambda: not connected or all(platform.is_current for platform in platforms))
        yield Live(servers[0], store, settings)
