"""The real web server in a thread of its own, over two groups."""

import asyncio
import re
import threading
from contextlib import AsyncExitStack
from functools import partial

import httpx
import pytest

from bot.cli.options import stored
from bot.clock import local_now
from bot.config import Settings, WebSettings
from bot.links import page_path
from bot.web.app import make_app
from bot.web.server import serving
from core.chat.events import Imported, Joined
from core.group import Mode
from core.pipeline import Rules
from core.replaying import take_log
from tests.chat import HOURS, PHONE, PHONE_ANSWER, Chat
from tests.entries import put

SCRIPT = '<script>window.ran = true</script><img src=x onerror="window.ran = true">'


class Site:
    def __init__(self, models):
        self._models, self._loop, self._stack = models, asyncio.new_event_loop(), AsyncExitStack()
        threading.Thread(target=self._loop.run_forever, daemon=True).start()
        self.wait(self._start())
        self.http = httpx.Client(base_url=self.address, trust_env=False)
        self.read, self.admin = self.group(page_path), self.group(partial(page_path, admin=True))

    def group(self, use, group="g"):
        return self.wait(self.store.update(group, use))

    def questions(self):
        return sorted(self.group(lambda group: [entry.question for entry in group.faq.published()]))

    def put(self, *texts, **fields):
        return self.group(lambda group: put(group, *texts, **{"time": local_now(), **fields}))

    def form_token(self):
        return re.search(r'name="form_token" value="(\w+)"', self.http.get(f"{self.admin}/new").text)[1]

    def post(self, path, **fields):
        return self.http.post(self.admin + path, data={"form_token": self.form_token(), **fields})

    def close(self):
        self.http.close()
        self.wait(self._stack.aclose())
        self._loop.call_soon_threadsafe(self._loop.stop)

    def wait(self, work):
        return asyncio.run_coroutine_threadsafe(work, self._loop).result()

    async def _start(self):
        settings, chat = Settings(), Chat(self._models)
        self.store = await self._stack.enter_async_context(stored(settings))
        chat.teach(answer="@小周 物业早上八点半上班", group_name="松林小区")
        chat.say("小吴", "物业办公室是几点开始上班啊")
        chat.fill()
        chat.happen(Joined, "id-新人")
        asked = chat.say("小郑", PHONE)
        chat.say("新人", PHONE_ANSWER, reply_to=asked)
        chat.say("王姐", "我也不太清楚哈哈")
        chat.fill()
        chat.say("小王", "小区的快递柜在哪里？")
        pairs = [Imported("g", "x", f"Markup? {SCRIPT}", SCRIPT), Imported("other", "y", "别的群的秘密", "秘密")]
        rules = Rules(default_mode=Mode.LISTEN)
        async for _ in take_log(self.store, self._models, rules, [*chat.events, *pairs], local_now()):
            pass
        self.app = make_app(settings, self.store, self._models, [])
        self.address = await self._stack.enter_async_context(serving(self.app, WebSettings(port=0)))


@pytest.fixture
def site(models):
    running = Site(models)
    assert HOURS in running.questions()
    yield running
    running.close()
