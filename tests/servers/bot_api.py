"""Telegram's side of the Bot API: the updates that wait, and the answers to the bot's calls."""

import itertools
import json
import re
import threading
import time
from collections import defaultdict
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote

from adapters.settings import TelegramSettings
from tests.servers.far_end import PATIENCE_SECONDS, FarEnd, Sent, wait_until

_JSON_PARAMETERS = {
    "entities",
    "reply_parameters",
    "reply_markup",
    "link_preview_options",
    "commands",
    "allowed_updates",
    "media",
}
_SENT_ONLY_IF_ASKED_FOR = {"chat_member", "message_reaction"}
MENTION = re.compile(r"(?<![\w/])@[A-Za-z0-9_]{3,32}")


class Refusal(Exception):
    def __init__(self, status, description, **parameters):
        self.status = status
        self.body = {"ok": False, "error_code": status, "description": description, "parameters": parameters}


def units(text):
    return len(text.encode("utf-16-le")) // 2


class BotApi(FarEnd):
    name = "telegram"
    token = "4242:AAE-the-secret-part"
    group = "-1001000000001"
    other_group = "-1001000000002"
    # Any id without "-100" is a basic group.
    basic_group = "-500"
    bot_mention = "@faq_bot "

    def __init__(self, privacy_mode=False):
        super().__init__()
        self.me = {"id": 4242, "is_bot": True, "first_name": "FAQ", "username": "faq_bot"}
        self.privacy_mode = privacy_mode
        self.webhook = ""
        self.calls = []
        self.menus = {}
        self.port = 0
        self.members_may_pin = False
        # By group: its admins are not given until the event is set.
        self.stalls = {}
        self._files, self._pins = {}, {}
        self._admins = defaultdict(set)
        # By group.
        self.members = defaultdict(set)
        self._gone = {}
        self._messages = {}
        self._message_ids = defaultdict(lambda: itertools.count(1))
        self._update_ids = itertools.count(1)
        self._history, self._unconfirmed = [], []
        self._failures = defaultdict(list)
        self._changed = threading.Condition()
        self._server = None

    def start(self):
        """After `stop`, this ends an outage: the port and the waiting updates are the same."""
        self._server = ThreadingHTTPServer(("127.0.0.1", self.port), _Handler)
        self._server.telegram = self
        self.port = self._server.server_port
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()

    def stop(self):
        with self._changed:
            server, self._server = self._server, None
            self._changed.notify_all()
        if server:
            server.shutdown()
            server.server_close()

    @property
    def base_url(self):
        return f"http://127.0.0.1:{self.port}/bot"

    def settings(self, **changes):
        return TelegramSettings(**{"token": self.token, "base_url": self.base_url, **changes})

    def environment(self):
        return {"GROUPFAQ_TELEGRAM__TOKEN": self.token, "GROUPFAQ_TELEGRAM__BASE_URL": self.base_url}

    def chat(self, chat):
        kind = "supergroup" if chat.startswith("-100") else "group" if chat.startswith("-") else "private"
        return {"id": int(chat), "type": kind, "title": f"Group {chat}"}

    def push(self, **update):
        with self._changed:
            self._history.append(update)
            self._unconfirmed.append({"update_id": next(self._update_ids), **update})
            self._changed.notify_all()

    def redeliver(self):
        """Every update so far comes again."""
        with self._changed:
            history, self._history = self._history, []
            for update in history:
                self.push(**update)

    def fail(self, method, status=502, description="Bad Gateway", times=1, **parameters):
        self._failures[method] += [Refusal(status, description, **parameters)] * times

    def flood(self, retry_after=1, method="sendMessage"):
        self.fail(method, 429, f"Too Many Requests: retry after {retry_after}", retry_after=retry_after)

    @property
    def unconfirmed(self):
        return len(self._unconfirmed)

    def wait_until_read(self):
        """Until the bot has confirmed every update, and so has stored it."""
        wait_until(lambda: not self._unconfirmed)

    def calls_to(self, method):
        return [parameters for name, parameters in self.calls if name == method]

    def _now_in(self, group):
        return {"chat": self.chat(group or self.group), "date": int(time.time())}

    def _post(self, chat, fields):
        with self._changed:
            message = {"message_id": next(self._message_ids[chat]), **self._now_in(chat), **fields}
            self._messages[chat, str(message["message_id"])] = message
        return message

    # The Bot API

    def answer(self, token, method, parameters):
        if token != self.token:
            raise Refusal(401, "Unauthorized") if ":" in token else Refusal(404, "Not Found")
        self.calls.append((method, parameters))
        if self._failures[method]:
            raise self._failures[method].pop(0)
        if (chat := parameters.get("chat_id")) in self._gone:
            raise self._gone[chat]
        match method:
            case "getMe":
                return {**self.me, "can_read_all_group_messages": not self.privacy_mode}
            case "getWebhookInfo":
                return {"url": self.webhook, "has_custom_certificate": False, "pending_update_count": 0}
            case "getUpdates":
                return self._get_updates(**parameters)
            case "sendMessage":
                return self._send_message(chat, parameters)
            case "sendPhoto" | "sendDocument" | "sendLocation":
                return self._post(chat, {"from": self.me})
            case "sendMediaGroup":
                return [self._post(chat, {"from": self.me}) for _ in parameters["media"]]
            case "getFile":
                file_id = parameters["file_id"]
                if file_id not in self._files:
                    raise Refusal(400, "Bad Request: invalid file_id")
                size = len(self._files[file_id])
                return {"file_id": file_id, "file_unique_id": "u", "file_size": size, "file_path": file_id}
            case "getChat":
                return self._get_chat(chat)
            case "getChatAdministrators":
                if stall := self.stalls.get(chat):
                    stall.wait(PATIENCE_SECONDS)
                users = [{"id": admin, "is_bot": False, "first_name": "Admin"} for admin in self._admins[chat]]
                return [chat_member(user, "administrator") for user in users]
            case "getChatMember" if (user := int(parameters["user_id"])) != self.me["id"]:
                status = "member" if user in self.members[chat] | self._admins[chat] else "left"
                return chat_member({"id": user, "is_bot": False, "first_name": "Member"}, status)
            case "getChatMember":
                return chat_member(self.me, "administrator" if self.me["id"] in self._admins[chat] else "member")
            case "setMyCommands":
                if not all(re.fullmatch("[a-z0-9_]{1,32}", one["command"]) for one in parameters["commands"]):
                    raise Refusal(400, "Bad Request: BOT_COMMAND_INVALID")
                self.menus[parameters.get("language_code", "")] = parameters["commands"]
            case "deleteMessage":
                self.deleted.append(parameters["message_id"])
            case "answerCallbackQuery":
                pass
            case _:
                raise Refusal(404, "Not Found")
        return True

    def download(self, path):
        self.calls.append(("download", path))
        return self._files[path.removeprefix(f"/file/bot{self.token}/")]

    def _get_chat(self, chat):
        gifts = "unlimited_gifts limited_gifts unique_gifts premium_subscription gifts_from_channels"
        return {
            **self.chat(chat),
            "accent_color_id": 0,
            "max_reaction_count": 11,
            "accepted_gift_types": dict.fromkeys(gifts.split(), False),
            "permissions": {"can_send_messages": True, "can_pin_messages": self.members_may_pin},
            **({"pinned_message": self._pins[chat]} if chat in self._pins else {}),
        }

    def _get_updates(self, offset=0, limit=100, timeout=0, allowed_updates=()):
        if self.webhook:
            raise Refusal(409, "Conflict: can't use getUpdates method while webhook is active")
        unwanted = _SENT_ONLY_IF_ASKED_FOR.difference(allowed_updates)
        with self._changed:
            self._unconfirmed = [update for update in self._unconfirmed if update["update_id"] >= int(offset)]
            self._changed.wait_for(lambda: self._unconfirmed or not self._server, float(timeout))
            if not self._server:
                raise Refusal(502, "Bad Gateway")
            self._unconfirmed = [update for update in self._unconfirmed if unwanted.isdisjoint(update)]
            return self._unconfirmed[: int(limit)]

    def _send_message(self, chat, parameters):
        text, entities = parameters.get("text", ""), parameters.get("entities", [])
        buttons = [one for row in parameters.get("reply_markup", {}).get("inline_keyboard", []) for one in row]
        if not text.strip() or units(text) > 4096:
            raise Refusal(400, "Bad Request: message is empty or too long")
        if any(one["offset"] + one["length"] > units(text) for one in entities):
            raise Refusal(400, "Bad Request: entity ends after the end of the text")
        if any(len(button["callback_data"].encode()) > 64 for button in buttons):
            raise Refusal(400, "Bad Request: BUTTON_DATA_INVALID")
        if not parameters.get("message_thread_id", "1").isdecimal():
            raise Refusal(400, "Bad Request: message thread not found")
        message = self._post(chat, {"from": self.me, "text": text})
        reply_to = parameters.get("reply_parameters", {}).get("message_id")
        topic = parameters.get("message_thread_id", "")
        pings = mentions_outside_code(text, entities)
        self.sent.append(
            Sent(chat, str(message["message_id"]), text, reply_to and str(reply_to), topic, pings, parameters)
        )
        return message


def mentions_outside_code(text, entities):
    """Telegram finds mentions by itself, and heeds only the first 100 entities."""
    code = [range(one["offset"], one["offset"] + one["length"]) for one in entities[:100]]
    return [at[0] for at in MENTION.finditer(text) if not any(units(text[: at.start()]) in span for span in code)]


def chat_member(user, status):
    rights = "be_edited manage_chat delete_messages manage_video_chats restrict_members promote_members change_info"
    rights += " invite_users post_stories edit_stories delete_stories"
    details = {
        "kicked": {"until_date": 0},
        "creator": {"is_anonymous": False},
        "administrator": {"is_anonymous": False} | {f"can_{right}": True for right in rights.split()},
    }
    return {"user": user, "status": status, **details.get(status, {})}


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        token, _, method = self.path.partition("/bot")[2].partition("/")
        form = parse_qsl(self.rfile.read(int(self.headers.get("Content-Length", 0))).decode())
        parameters = {key: json.loads(value) if key in _JSON_PARAMETERS else value for key, value in form}
        try:
            status, body = 200, {"ok": True, "result": self.server.telegram.answer(token, method, parameters)}
        except Refusal as refusal:
            status, body = refusal.status, refusal.body
        self._respond(status, json.dumps(body).encode())

    def do_GET(self):
        self._respond(200, self.server.telegram.download(unquote(self.path)))

    def _respond(self, status, payload):
        with suppress(ConnectionError):  # the bot may have hung up on a long poll
            self.send_response(status)
            self.send_header("Content-Length", str(len(payload)))
            self.end_headers()
            self.wfile.write(payload)

    def log_message(self, *_):
        pass
