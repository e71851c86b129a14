"""The three models, and the settings that choose them."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict

from core.guarded import GuardedMatcher, GuardedRanker, GuardedRecognizer
from core.matcher import Matcher
from core.models import base
from core.models.weights import SHIPPED
from core.paper import RankerName, RecognizerName
from core.ranker import Ranker
from core.recognizer import Recognizer


class ModelSettings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    encoder: Path | None = None
    verifier: Path | None = None
    weights: Path = SHIPPED
    recognizer: Literal["default"] | RecognizerName = "default"
    ranker: Literal["default"] | RankerName = "default"
    ltp: str = ""

    @property
    def encoder_base(self) -> base.BaseModel:
        return base.ENCODER.at(self.encoder)

    @property
    def verifier_base(self) -> base.BaseModel:
        return base.VERIFIER.at(self.verifier)


@dataclass(frozen=True)
class Models:
    recognizer: Recognizer
    ranker: Ranker
    matcher: Matcher

    def guarded(self) -> "Models":
        return Models(GuardedRecognizer(self.recognizer), GuardedRanker(self.ranker), GuardedMatcher(self.matcher))


# The imports below bring in torch, which commands without models should not wait for.


def load_recognizer(settings: ModelSettings) -> Recognizer:
    if settings.recognizer != "default":
        from core.paper import methods

        return methods.recognizer(settings.recognizer, settings.encoder_base, settings.weights, settings.ltp)
    from core.recognizer.learned import LearnedRecognizer

    return LearnedRecognizer(settings.encoder_base, settings.weights)


def load_ranker(settings: ModelSettings) -> Ranker:
    if settings.ranker != "default":
        from core.paper import methods

        return methods.ranker(settings.ranker, settings.encoder_base, settings.weights)
    from core.ranker.learned import LearnedRanker

    return LearnedRanker(settings.encoder_base, settings.weights)


def load_matcher(settings: ModelSettings) -> Matcher:
    from core.matcher.verified import VerifiedMatcher

    return VerifiedMatcher(settings.encoder_base, settings.verifier_base, settings.weights)


def load_models(settings: ModelSettings) -> Models:
    import torch

    # Chat lines are too short to share between threads. Further cores take further groups, or a log's next batches.
    torch.set_num_threads(1)
    return Models(load_recognizer(settings), load_ranker(settings), load_matcher(settings)).guarded()
