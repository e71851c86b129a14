"""The pretrained models, downloaded on first use or read from a folder."""

import functools
from dataclasses import dataclass, replace
from pathlib import Path

from core.errors import UserError


@dataclass(frozen=True)
class BaseModel:
    name: str
    revision: str
    # The row of the position table that the first token uses.
    first_position: int
    layer_norm_epsilon: float
    weights_bytes: int
    weights_sha256: str
    folder: Path | None = None

    def at(self, folder: Path | None) -> "BaseModel":
        return replace(self, folder=folder)

    def find(self, file: str) -> Path | None:
        """The file, if it is on this machine."""
        if self.folder:
            return self.folder / file if (self.folder / file).is_file() else None
        from huggingface_hub import try_to_load_from_cache

        cached = try_to_load_from_cache(self.name, file, revision=self.revision)
        return Path(cached) if isinstance(cached, str) else None

    @functools.cache  # noqa: B019 - there are two instances, and they live as long as the process
    def fetch(self, file: str) -> Path:
        if found := self.find(file):
            return found
        if self.folder:
            raise UserError(f"{self.folder} has no {file}. Put {self.name}'s files there, or unset the models setting.")
        from core.models.download import RemoteFile, download

        expected = {WEIGHTS_FILE: (self.weights_bytes, self.weights_sha256), TOKENIZER_FILE: _TOKENIZER}
        try:
            return download(self.name, self.revision, RemoteFile(file, *expected[file]))
        except Exception as error:  # the hub's HTTP client, and so its errors, differ between releases
            raise UserError(
                f"Could not download {self.name} ({type(error).__name__}). Check the network and free disk space, "
                "and run this again: it goes on where it stopped. "
                "In mainland China, set HF_ENDPOINT to a mirror of huggingface.co. "
                "Or download it elsewhere and name its folder under `models` in config.yaml."
            ) from error


WEIGHTS_FILE = "model.safetensors"
TOKENIZER_FILE = "sentencepiece.bpe.model"
_TOKENIZER = (5_069_051, "cfc8146abe2a0488e9e2a0c56de7952f7c11ab059eca145a0a727afce0db2865")

ENCODER = BaseModel(
    name="sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    revision="e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    first_position=0,
    layer_norm_epsilon=1e-12,
    weights_bytes=470_641_600,
    weights_sha256="eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b",
)
VERIFIER = BaseModel(
    name="cross-encoder/mmarco-mMiniLMv2-L12-H384-v1",
    revision="1427fd652930e4ba29e8149678df786c240d8825",
    first_position=2,
    layer_norm_epsilon=1e-5,
    weights_bytes=470_592_698,
    weights_sha256="5daeca2481a76b5976a2bdc32f0a78532b6716da4f8cd3ff59460ef8d2f359b4",
)
