"""`groupfaq run` for a forked process. The models load on import, so that a restart takes no time."""

import os

import torch

from bot.cli import run
from core.models import ModelSettings, load_models

# A pool of threads does not survive a fork.
torch.set_num_threads(1)
MODELS = load_models(ModelSettings())
MODELS.matcher.keys(["分词"])


def serve(environment: dict[str, str]) -> None:
    os.environ.update(environment)
    run.ready_models = lambda settings: MODELS
    run.run()
