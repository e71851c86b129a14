"""Downloading one file of a base model into the hub's cache.

`hf_hub_download` (2.9) throws a failed download away, and may bypass HF_ENDPOINT for large files, so this calls the
hub's plain HTTP transfer on a partial file that outlives the process.
"""

import hashlib
import io
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO, cast

from filelock import FileLock
from huggingface_hub import constants
from huggingface_hub.file_download import http_get, repo_folder_name
from huggingface_hub.utils._headers import build_hf_headers

# After each failure in a row that brought no bytes.
PAUSES_SECONDS = (2, 10, 30)
# A broken connection loses the chunk that it was in, and the hub's are 10 MB.
_CHUNK_BYTES = 2**16
_BUSY = (408, 429, 500, 502, 503, 504)


@dataclass(frozen=True, slots=True)
class RemoteFile:
    name: str
    size: int
    sha256: str


class WrongContent(Exception):
    """The server gave another file than the one that our weights were trained on."""


def download(model: str, revision: str, file: RemoteFile) -> Path:
    folder = Path(constants.HF_HUB_CACHE) / repo_folder_name(repo_id=model, repo_type="model")
    target, partial = folder / "snapshots" / revision / file.name, folder / f"{file.sha256[:16]}.partial"
    target.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(partial.with_suffix(".lock")):
        if not target.is_file():
            _complete(partial, f"{constants.ENDPOINT}/{model}/resolve/{revision}/{file.name}", file)
            with partial.open("rb") as whole:
                is_right = hashlib.file_digest(whole, "sha256").hexdigest() == file.sha256
            if not is_right:
                partial.unlink()
                raise WrongContent
            partial.replace(target)
    return target


def _complete(partial: Path, url: str, file: RemoteFile) -> None:
    constants.DOWNLOAD_CHUNK_SIZE = _CHUNK_BYTES
    partial.touch()
    pauses = list(PAUSES_SECONDS)
    while (start := partial.stat().st_size) < file.size:
        try:
            with _Reporting(partial, file) as output:
                headers = {**build_hf_headers(), "Accept-Encoding": "identity"}
                http_get(url, cast(BinaryIO, output), resume_size=start, headers=headers, displayed_filename=file.name)
            return
        except Exception as error:  # the hub's HTTP client, and so its errors, differ between releases
            status = getattr(getattr(error, "response", None), "status_code", None)
            if partial.stat().st_size > start:
                pauses = list(PAUSES_SECONDS)
            elif not (pauses and status in _BUSY):
                raise
            time.sleep(pauses.pop(0))


class _Reporting(io.BufferedWriter):
    """The hub draws its bar on a terminal only. A service's log gets a line for every tenth."""

    def __init__(self, path: Path, file: RemoteFile) -> None:
        super().__init__(io.FileIO(path, "a"))
        self._file = file

    def write(self, chunk: Any, /) -> int:
        before = self.tell() * 10 // self._file.size
        written = super().write(chunk)
        if (tenths := self.tell() * 10 // self._file.size) > before and not sys.stderr.isatty():
            print(f"{self._file.name}: {tenths * 10}% of {self._file.size / 1e6:.0f} MB", file=sys.stderr)
        return written
