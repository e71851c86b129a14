"""The models, and the settings that choose them."""

import importlib.util
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict

from core.errors import UserError
from core.matcher.networks import Retriever, Verifier
from core.matcher.verified import Matcher
from core.models import base
from core.models.weights import SHIPPED
from core.opinions.consulting import Consultant
from core.paper import RankerName, RecognizerName
from core.ranker import Ranker
from core.ranker.learned import LearnedRanker
from core.recognizer import Recognizer
from core.recognizer.learned import LearnedRecognizer
from core.recognizer.reader import Reader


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
    reader: Reader
    recognizer: Recognizer
    ranker: Ranker
    matcher: Matcher
    # Where the operator has named an LLM.
    consultant: Consultant | None = None


def load_models(settings: ModelSettings) -> Models:
    encoder, weights = settings.encoder_base, settings.weights
    reader = Reader(encoder, weights)
    recognizer: Recognizer = LearnedRecognizer(reader, weights)
    ranker: Ranker = LearnedRanker(reader, weights)
    if settings.recognizer != "default":
        _require_paper_extra()
        from core.paper import methods

        recognizer = methods.recognizer(settings.recognizer, encoder, weights, settings.ltp)
    if settings.ranker != "default":
        _require_paper_extra()
        from core.paper import methods

        ranker = methods.ranker(settings.ranker, recognizer, encoder, weights)
    matcher = Matcher(Retriever(encoder, weights), Verifier(settings.verifier_base, encoder, weights))
    return Models(reader, recognizer, ranker, matcher)


def _require_paper_extra() -> None:
    if not all(map(importlib.util.find_spec, ("torch", "jieba"))):
        raise UserError("The paper's methods need the paper extra: pip install '.[paper]'")
