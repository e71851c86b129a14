"""An OpenAI-compatible endpoint that says what the test tells it to."""

import json
import threading
from contextlib import suppress
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from adapters.llm import LlmClient
from adapters.settings import LlmSettings
from core.opinions.consulting import Consultant
from tests.servers.far_end import PATIENCE_SECONDS


def completion(content):
    return 200, json.dumps({"choices": [{"message": {"role": "assistant", "content": content}}]})


class LlmServer:
    """`respond` takes the request and returns a status and a body. It waits while `is_awake` is clear."""

    def __init__(self):
        self.requests, self.headers, self.is_awake = [], [], threading.Event()
        self.is_awake.set()
        self.chooses(1)

    def __enter__(self):
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.llm = self
        self.base_url = f"http://127.0.0.1:{self._server.server_port}/v1"
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.is_awake.set()
        self._server.shutdown()
        self._server.server_close()

    def chooses(self, number, **more):
        self.respond = lambda _: completion(json.dumps({"choice": number, **more}))

    @property
    def cases(self):
        return [json.loads(request["messages"][-1]["content"]) for request in self.requests]

    def client(self, **changes):
        return LlmClient(LlmSettings(**{"base_url": self.base_url, "model": "tiny", "timeout_seconds": 60} | changes))

    def beside(self, models, daily_limit=200, **changes):
        return replace(models, consultant=Consultant(self.client(**changes), daily_limit))


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        llm, request = self.server.llm, json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        llm.headers.append(self.headers)
        llm.requests.append(request)
        llm.is_awake.wait(PATIENCE_SECONDS)
        status, body = llm.respond(request) if self.path == "/v1/chat/completions" else (404, "")
        with suppress(OSError):
            self.send_response(status)
            self.send_header("Location", "/elsewhere")
            self.end_headers()
            self.wfile.write(body.encode())

    def log_message(self, *_):
        pass
