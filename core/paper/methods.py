"""The paper's methods by name."""

from pathlib import Path

from core.models.base import BaseModel
from core.paper import RankerName, RecognizerName
from core.paper.networks import Cnn, Lstm, TwM
from core.paper.rankers import TopCandidate, TwMScorers, next_message
from core.paper.rbqr import Rbqr
from core.paper.recognizers import NetworkRecognizer, Union
from core.paper.syntax import LtpParser, guess_roles
from core.paper.vectors import WordVectors
from core.ranker import Ranker
from core.recognizer import Recognizer


def recognizer(name: RecognizerName, encoder: BaseModel, weights: Path, ltp_model: str = "") -> Recognizer:
    match name:
        case "rbqr":
            return Rbqr(LtpParser(ltp_model) if ltp_model else guess_roles)
        case "cnn":
            return NetworkRecognizer(Cnn.load(weights), WordVectors(encoder))
        case "lstm":
            return NetworkRecognizer(Lstm.load(weights), WordVectors(encoder))
        case "rbqr+cnn":
            return Union(recognizer("rbqr", encoder, weights, ltp_model), recognizer("cnn", encoder, weights))
        case "rbqr+lstm":
            return Union(recognizer("rbqr", encoder, weights, ltp_model), recognizer("lstm", encoder, weights))


def ranker(name: RankerName, encoder: BaseModel, weights: Path) -> Ranker:
    if name == "next":
        return TopCandidate(next_message)
    twm = TwMScorers(TwM.load(weights), WordVectors(encoder))
    return TopCandidate({"rank": twm.rank, "re_rank": twm.re_rank, "re_rank_com": twm.re_rank_com}[name])
