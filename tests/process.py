"""groupfaq as a process of its own."""

import os
import re
import subprocess
import sys
import threading
from contextlib import contextmanager
from pathlib import Path

from tests.servers.far_end import wait_until

GROUPFAQ = str(Path(sys.executable).with_name("groupfaq"))


def groupfaq(*arguments, **environment):
    command = [GROUPFAQ, *map(str, arguments)]
    options = {"capture_output": True, "stdin": subprocess.DEVNULL, "encoding": "utf-8", "timeout": 300}
    return subprocess.run(command, env=os.environ | environment, check=False, **options)


class Bot:
    def __init__(self, environment):
        environment = os.environ | {"GROUPFAQ_WEB__PORT": "0"} | environment
        self.process = subprocess.Popen([GROUPFAQ, "run"], env=environment, stderr=subprocess.PIPE, encoding="utf-8")
        self.lines = []
        threading.Thread(target=self._read, daemon=True).start()

    def _read(self):
        with self.process.stderr as log:
            for line in log:
                self.lines.append(line)

    @property
    def log(self):
        return "".join(self.lines)

    @property
    def address(self):
        """Waits until it is up."""
        wait_until(lambda: "Web page at" in self.log or self.process.poll() is not None)
        assert self.process.poll() is None, self.log
        return re.search(r"Web page at ([^;]+);", self.log)[1]


@contextmanager
def bot_process(**environment):
    bot = Bot(environment)
    try:
        assert bot.address
        yield bot
    finally:
        bot.process.kill()
        bot.process.wait()
