"""Runs the groupfaq command as a user does, and measures it. For Linux."""

import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu_seconds: float
    peak_mib: float


def cost_of(folder: Path, *arguments: str) -> Cost:
    """`folder` is its working folder and its `data_dir`."""
    command = [sys.executable, "-c", "from bot.cli import main; main()", *arguments]
    settings, began = os.environ | {"GROUPFAQ_DATA_DIR": str(folder)}, time.perf_counter()
    process = subprocess.Popen(command, cwd=folder, env=settings, stdout=subprocess.DEVNULL)
    _, process.returncode, used = os.wait4(process.pid, 0)
    if process.returncode:
        raise RuntimeError(f"groupfaq {arguments[0]} failed")
    return Cost(time.perf_counter() - began, used.ru_utime + used.ru_stime, used.ru_maxrss / 1024)
