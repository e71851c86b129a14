"""The base models' download, from a mirror on loopback."""

import hashlib
import os
import random
import subprocess
import sys
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from huggingface_hub import constants

from core.errors import UserError
from core.models.base import ENCODER, WEIGHTS_FILE, BaseModel

WEIGHTS = random.Random(0).randbytes(2**20)
MODEL = replace(ENCODER, weights_bytes=len(WEIGHTS), weights_sha256=hashlib.sha256(WEIGHTS).hexdigest())
PIECE = 2**17


class Mirror(BaseHTTPRequestHandler):
    """Each request takes the next of `server.plan`: a status, "cut", "from the start" or "wrong"."""

    def do_GET(self):
        start = int(self.headers.get("Range", "bytes=0-").removeprefix("bytes=").rstrip("-"))
        if self.path != f"/{MODEL.name}/resolve/{MODEL.revision}/{WEIGHTS_FILE}":
            return self.send_error(404)
        self.server.starts.append(start)
        step = self.server.plan.pop(0) if self.server.plan else None
        if isinstance(step, int):
            return self.send_error(step)
        start = 0 if step == "from the start" else start
        body = (WEIGHTS[::-1] if step == "wrong" else WEIGHTS)[start:]
        self.send_response(206 if start else 200)
        self.send_header("Content-Length", str(len(body)))
        if start:
            self.send_header("Content-Range", f"bytes {start}-{len(WEIGHTS) - 1}/{len(WEIGHTS)}")
        self.end_headers()
        return self.wfile.write(body[:PIECE] if step == "cut" else body)

    def log_message(self, *_):
        pass


@pytest.fixture
def mirror(monkeypatch, tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), Mirror) as server:
        server.plan, server.starts, server.address = [], [], f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setattr(constants, "ENDPOINT", server.address)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
        monkeypatch.setattr("time.sleep", lambda _: None)
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()
    BaseModel.fetch.cache_clear()


def test_it_goes_on_after_each_break_and_shows_progress(mirror, capsys):
    mirror.plan = [503, *["cut"] * 3, 502, 502, *["cut"] * 4]
    assert MODEL.fetch(WEIGHTS_FILE).read_bytes() == WEIGHTS
    assert list(dict.fromkeys(mirror.starts)) == list(range(0, len(WEIGHTS), PIECE))
    assert mirror.starts == sorted(mirror.starts)
    progress = capsys.readouterr().err
    assert ("50% of 1 MB" in progress, "100% of 1 MB" in progress) == (True, True)


def test_a_later_run_goes_on_where_the_last_gave_up(mirror):
    mirror.plan = ["cut", *[503] * 10]
    with pytest.raises(UserError, match="HF_ENDPOINT"):
        MODEL.fetch(WEIGHTS_FILE)
    assert MODEL.find(WEIGHTS_FILE) is None
    mirror.plan, mirror.starts = [], []
    assert (MODEL.fetch(WEIGHTS_FILE), mirror.starts) == (MODEL.find(WEIGHTS_FILE), [PIECE])


def test_a_mirror_that_ignores_ranges_gives_the_same_file(mirror):
    mirror.plan = ["cut", "from the start"]
    assert MODEL.fetch(WEIGHTS_FILE).read_bytes() == WEIGHTS


@pytest.mark.parametrize("step", ["wrong", 404])
def test_a_wrong_or_missing_file_is_refused_at_once_and_leaves_nothing_in_the_way(mirror, step):
    mirror.plan = [step]
    with pytest.raises(UserError):
        MODEL.fetch(WEIGHTS_FILE)
    assert (MODEL.fetch(WEIGHTS_FILE).read_bytes(), mirror.starts) == (WEIGHTS, [0, 0])


def test_the_variable_names_the_mirror(mirror, tmp_path):
    script = "from tests.core.test_download import *; print(MODEL.fetch(WEIGHTS_FILE))"
    environment = {name: value for name, value in os.environ.items() if not name.startswith("HF_")}
    environment |= {"HF_ENDPOINT": mirror.address, "HF_HOME": str(tmp_path)}
    found = subprocess.check_output([sys.executable, "-c", script], env=environment, cwd=Path(__file__).parents[2])
    assert Path(os.fsdecode(found.strip())).read_bytes() == WEIGHTS
    assert mirror.starts == [0]
