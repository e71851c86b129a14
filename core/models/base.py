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
        from huggingface_hub import hf_hub_download

        try:
            return Path(hf_hub_download(self.name, file, revision=self.revision))
        except Exception as error:  # the hub's HTTP client, and so its errors, differ between releases
            raise UserError(
                f"Could not download {self.name} ({type(error).__name__}). Check the network and free disk space. "
                "In mainland China, set HF_ENDPOINT to a mirror of huggingface.co. "
                "Or download it elsewhere and name its folder under `models` in config.yaml."
            ) from error


WEIGHTS_FILE = "model.safetensors"
TOKENIZER_FILE = "sentencepiece.bpe.model"

ENCODER = BaseModel(
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2", "e8f8c211226b894fcb81acc59f3b34ba3efd5f42", 0, 1e-12
)
VERIFIER = BaseModel("cross-encoder/mmarco-mMiniLMv2-L12-H384-v1", "1427fd652930e4ba29e8149678df786c240d8825", 2, 1e-5)
