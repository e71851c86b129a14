"""`groupfaq run` for a forked process. The models load on import, so that a restart takes no time."""

import os

from bot.cli import run
from core.loading import ModelSettings, load_models

MODELS = load_models(ModelSettings())


def serve(environment: dict[str, str]) -> None:
    os.environ.update(environment)
    run.ready_models = lambda settings: MODELS
    run.run()
