"""A QQ account: a OneBot v11 program on loopback, written from the spec and from what NapCat adds to it."""

import itertools
import json
import re
import threading
import time
import zlib
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect
from websockets.sync.server import serve

from adapters.settings import OneBotSettings
from tests.servers.far_end import FarEnd, Sent

_MENTION = re.compile(r"\[at:(\d+)\]")


class OneBotServer(FarEnd):
    name = "onebot"
    token = "the-secret-part"
    group = "1001"
    other_group = "1002"
    me = 4242
    bot_mention = "[at:4242] "

    def __init__(self, refuses_in_a_frame=False):
        super().__init__()
        self.port = 0
        self.muted = False
        self.calls = []
        self.robots = set()
        self.announcements = []
        self._refuses_in_a_frame = refuses_in_a_frame
        self._ids = itertools.count(1)
        self._admins, self._clients, self._history = set(), set(), []

    def start(self):
        self._server = serve(self._serve, "127.0.0.1", self.port, process_request=self._authorise, close_timeout=0.2)
        self.port = self._server.socket.getsockname()[1]
        threading.Thread(target=self._server.serve_forever, daemon=True).start()

    def stop(self):
        for client in list(self._clients):
            client.close()
        self._server.shutdown()

    def settings(self, **changes):
        groups = [self.group, self.other_group]
        return OneBotSettings(
            **{"url": f"ws://127.0.0.1:{self.port}", "token": self.token, "groups": groups, **changes}
        )

    def connect_to(self, url, headers):
        """The reverse WebSocket. Returns a function that hangs up."""
        client = connect(url, additional_headers=headers, proxy=None).__enter__()
        self._clients.add(client)
        threading.Thread(target=self._answer_calls, args=[client], daemon=True).start()
        return client.close

    def _has_token(self, request):
        return request.headers.get("Authorization") == f"Bearer {self.token}"

    def _authorise(self, client, request):
        return None if self._has_token(request) or self._refuses_in_a_frame else client.respond(403, "")

    def _serve(self, client):
        if not self._has_token(client.request):
            client.send(json.dumps({"status": "failed", "retcode": 1403, "data": None, "echo": None}))
            return
        self._clients.add(client)
        self._answer_calls(client)

    def _answer_calls(self, client):
        with suppress(ConnectionClosed):
            for call in map(json.loads, client):
                data = self._answer(call["action"], call["params"])
                client.send(json.dumps({"retcode": 100 if data is None else 0, "data": data, "echo": call["echo"]}))
        self._clients.discard(client)

    def _answer(self, action, params):
        self.calls.append(action)
        match action:
            case "get_login_info":
                return {"user_id": self.me, "nickname": "FAQ"}
            case "get_group_list":
                return [
                    self._answer("get_group_info", {"group_id": int(id_)}) for id_ in (self.group, self.other_group)
                ]
            case "get_group_info":
                return {"group_id": params["group_id"], "group_name": f"群 {params['group_id']}"}
            case "get_group_member_info":
                return {
                    "role": self._role(params["group_id"], params["user_id"]),
                    "is_robot": str(params["user_id"]) in self.robots,
                    "shut_up_timestamp": time.time() + 600 if self.muted and params["user_id"] == self.me else 0,
                }
            case "get_msg":
                return next((one for one in self._stored()[::-1] if one["message_id"] == params["message_id"]), None)
            case "get_group_msg_history":
                return self._page(**params)
            case "_get_group_notice":
                return self.announcements[::-1] if str(params["group_id"]) == self.group else None
            case "delete_msg":
                self.deleted.append(str(params["message_id"]))
                return {}
            case "send_group_msg" if not self.muted:
                return self._note_sent(params)
        return None

    def _stored(self):
        """The history does not say who is an admin."""
        return [
            {**one, "sender": {**one["sender"], "role": None}}
            for one in self._history
            if one.get("message_type") == "group" and "sender" in one
        ]

    def _page(self, group_id, count, message_seq=None, reverseOrder=False, **_):
        """It holds the message that it starts from, and an empty one is an error."""
        stored = [one for one in self._stored() if one["group_id"] == group_id]
        if message_seq is not None:
            start = max(place for place, one in enumerate(stored) if one["message_id"] == message_seq)
            stored = stored[: start + 1] if reverseOrder else stored[start : start + count]
        return {"messages": stored[-min(count, 20) :]} if stored else None

    def _note_sent(self, params):
        def field(kind, key):
            return [str(segment["data"][key]) for segment in params["message"] if segment["type"] == kind]

        message_id, reply_to = -next(self._ids), next(iter(field("reply", "id")), None)
        text = "".join(field("text", "text"))
        self.sent.append(Sent(str(params["group_id"]), str(message_id), text, reply_to, "", field("at", "qq"), params))
        return {"message_id": message_id}

    def _role(self, group, member):
        return "admin" if (str(group), str(member)) in self._admins else "member"

    def push(self, **event):
        self._history.append({"time": int(time.time()), "self_id": self.me, **event})
        self.push_raw(json.dumps(self._history[-1]))

    def push_raw(self, frame):
        for client in list(self._clients):
            with suppress(ConnectionClosed):
                client.send(frame)

    # What members do

    def member_id(self, name):
        return str(10_000 + zlib.crc32(name.encode()))

    def mention(self, name):
        return f"[at:{self.member_id(name)}] "

    def say(self, text, sender="Alice", *, group=None, reply_to=None, age=0, **fields):
        group, member, message_id = int(group or self.group), int(self.member_id(sender)), next(self._ids)
        segments = [{"type": "reply", "data": {"id": reply_to}}] if reply_to else []
        # QQ mentions whoever is quoted.
        if any(sent.id == reply_to for sent in self.sent):
            text = self.bot_mention + text
        for place, part in enumerate(_MENTION.split(text)):
            segments.append(
                {"type": "at", "data": {"qq": part}} if place % 2 else {"type": "text", "data": {"text": part}}
            )
        event = {
            "post_type": "message",
            "message_type": "group",
            "sub_type": "normal",
            "time": int(time.time() - age),
            "message_id": message_id,
            "group_id": group,
            "user_id": member,
            "message": segments,
            "sender": {"nickname": sender, "card": "", "role": self._role(group, member)},
        }
        self.push(**event | fields)
        return str(message_id)

    def notice(self, kind, member, **fields):
        self.push(post_type="notice", notice_type=kind, group_id=int(self.group), user_id=int(member), **fields)

    def recall(self, message_id):
        self.notice("group_recall", 1, message_id=int(message_id))

    def react(self, message_id, face, sender="Alice", is_add=True):
        likes = [{"emoji_id": str(face), "count": 1}]
        self.notice(
            "group_msg_emoji_like", self.member_id(sender), message_id=int(message_id), likes=likes, is_add=is_add
        )

    def announce(self, text, sender="Alice"):
        number = len(self.announcements)
        self.announcements.append(
            {
                "notice_id": f"n{number}",
                "sender_id": int(self.member_id(sender)),
                "publish_time": int(time.time()) - 60 + number,
                "message": {"text": text.replace("\n", "&#10;").replace(" ", "&nbsp;"), "images": []},
            }
        )
        card = {"type": "json", "data": {"data": json.dumps({"app": "com.tencent.mannounce"})}}
        self.say("", sender, message=[card])

    def echo(self, sent):
        self.say(sent.text, group=sent.chat, user_id=self.me)

    def redeliver(self):
        for event in self._history:
            self.push_raw(json.dumps(event))

    def make_admin(self, name, group=None):
        self._admins.add((group or self.group, self.member_id(name)))

    def join(self, name):
        self.notice("group_increase", self.member_id(name), sub_type="approve")

    def ban(self, name):
        self.notice("group_decrease", self.member_id(name), sub_type="kick")

    def remove_bot(self):
        self.notice("group_decrease", self.me, sub_type="kick_me")


@contextmanager
def picture_host(picture):
    """Gives its address, and the paths that were asked for. "/moved" redirects."""
    asked = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_response(302 if self.path == "/moved" else 200)
            self.send_header("Location", "/elsewhere")
            self.end_headers()
            self.wfile.write(picture)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", asked
        server.shutdown()
