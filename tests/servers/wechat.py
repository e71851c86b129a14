"""A WeChat account: Wechaty's real gRPC server, run by Node, with a scripted puppet behind it."""

import functools
import itertools
import json
import os
import re
import shutil
import subprocess
import threading
import time
import zlib
from pathlib import Path

import pytest

from adapters.settings import WeChatSettings
from tests.servers.far_end import FarEnd, Sent, free_port, wait_until

PUPPET = Path(__file__).with_name("puppet")
TEXT, RECALLED = 7, 13


@functools.cache
def install():
    if not shutil.which("npm"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("the WeChat tests need Node.js and npm")
    if not (PUPPET / "node_modules" / "done").exists():
        subprocess.run(
            [shutil.which("npm"), "install", "--ignore-scripts", "--no-package-lock"], cwd=PUPPET, check=True
        )
        (PUPPET / "node_modules" / "done").touch()


class WeChatServer(FarEnd):
    name = "wechat"
    token = "puppet_the-secret-part"
    group = "1001@chatroom"
    other_group = "1002@chatroom"
    bot_mention = "@FAQ Bot\u2005"
    me = "wxid_bot"

    def __init__(self, logged_in=True, certificate=None, key=None, plaintext=False):
        """As it comes, the server uses TLS with its built-in key."""
        super().__init__()
        self.port = free_port()
        self.news = []
        self._options = {"loggedIn": logged_in, "certificate": certificate, "key": key, "plaintext": plaintext}
        self._ids = itertools.count(1)
        self._messages = {}
        self._rooms = {room: {"topic": f"群 {room}", "adminIdList": []} for room in (self.group, self.other_group)}
        self._process = None

    def start(self):
        install()
        options = json.dumps({"port": self.port, "token": self.token, "me": self.me, **self._options}, default=str)
        self.news = []
        self._process = subprocess.Popen(
            ["node", "puppet-server.mjs", options],
            cwd=PUPPET,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            encoding="utf-8",
        )
        threading.Thread(target=self._read, args=[self._process.stdout], daemon=True).start()
        wait_until(lambda: {"listening": True} in self.news)
        self.order(know={"rooms": self._rooms, "contacts": {self.me: "FAQ Bot"}})

    def stop(self):
        self._process.kill()
        self._process.wait()
        self._process.stdin.close()

    def _read(self, output):
        with output:
            for news in (json.loads(line) for line in output if line.startswith("{")):
                self.news.append(news)
                if sent := news.get("sent"):
                    pings = [*sent["mentions"], *re.findall(r"(?<!\w)@([^\s\u200b]+)", sent["text"])]
                    self.sent.append(Sent(sent["chat"], sent["id"], sent["text"], pings=pings))
                if "recalled" in news:
                    self.deleted.append(news["recalled"])

    def order(self, **order):
        print(json.dumps(order), file=self._process.stdin, flush=True)

    def settings(self, **changes):
        groups = [self.group, self.other_group]
        return WeChatSettings(
            **{"endpoint": f"127.0.0.1:{self.port}", "token": self.token, "groups": groups, **changes}
        )

    # What members do

    def member_id(self, name):
        return f"wxid_{zlib.crc32(name.encode())}"

    def mention(self, name):
        return f"@{name}\u2005"

    def say(self, text, sender="Alice", *, group=None, reply_to=None, age=0, **fields):
        names = [sender, *re.findall("@([^@\u2005]+)\u2005", text)]
        if reply_to:
            quoted = {**{s.id: ("FAQ Bot", s.text) for s in self.sent}, **self._said()}[reply_to]
            text = f"「{quoted[0]}：{quoted[1]}」\n- - - - - - - - - - - - - - -\n{text}"
        message = {
            "id": str(next(self._ids)),
            "roomId": group or self.group,
            "talkerId": self.member_id(sender),
            "text": text,
            "type": TEXT,
            "timestamp": int(time.time() - age),
            "mentionIdList": [self.me if name == "FAQ Bot" else self.member_id(name) for name in names[1:]],
            **fields,
        }
        self._messages[message["id"]] = sender, message
        self.order(know={"contacts": {self.member_id(name): name for name in names}})
        self._deliver(message)
        return message["id"]

    def recall(self, message_id):
        xml = f"<revokemsg><msgid>5</msgid><newmsgid>{message_id}</newmsgid></revokemsg>"
        self.say(f'<sysmsg type="revokemsg">{xml}</sysmsg>', type=RECALLED)

    def echo(self, sent):
        self.say(sent.text, group=sent.chat, talkerId=self.me)

    def redeliver(self):
        for _, message in self._messages.values():
            self._deliver(message)

    def make_admin(self, name, group=None):
        self._rooms[group or self.group]["adminIdList"].append(self.member_id(name))
        self.order(know={"rooms": self._rooms})

    def join(self, name):
        self._room_event("room-join", inviteeIdList=[self.member_id(name)], inviterId="wxid_owner")

    def ban(self, name):
        self._room_event("room-leave", removeeIdList=[self.member_id(name)], removerId="wxid_owner")

    def remove_bot(self):
        self._room_event("room-leave", removeeIdList=[self.me], removerId="wxid_owner")

    def _room_event(self, name, **payload):
        self.order(emit=name, payload={"roomId": self.group, "timestamp": int(time.time()), **payload})

    def _deliver(self, message):
        self.order(know={"messages": {message["id"]: message}}, emit="message", payload={"messageId": message["id"]})

    def _said(self):
        return {id_: (sender, message["text"]) for id_, (sender, message) in self._messages.items()}
