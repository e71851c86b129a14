"""The paper's methods by name."""

from pathlib import Path

import torch

from core.chat.turn import Turn
from core.models.base import BaseModel
from core.paper import RankerName, RecognizerName
from core.paper.networks import Cnn, Lstm, TwM
from core.paper.rankers import TopCandidate, TwMScorers, next_message
from core.paper.rbqr import Rbqr
from core.paper.recognizers import Method, PaperRecognizer, by_network
from core.paper.syntax import LtpParser, guess_roles
from core.paper.vectors import WordVectors
from core.ranker import Ranker
from core.recognizer import Recognizer


def recognizer(name: RecognizerName, encoder: BaseModel, weights: Path, ltp_model: str = "") -> Recognizer:
    def method(part: str) -> Method:
        if part == "rbqr":
            return Rbqr(LtpParser(ltp_model) if ltp_model else guess_roles)
        return by_network(Cnn.load(weights) if part == "cnn" else Lstm.load(weights), WordVectors(encoder))

    torch.set_num_threads(1)
    return PaperRecognizer(*map(method, name.split("+")))


def ranker(name: RankerName, questions_by: Recognizer, encoder: BaseModel, weights: Path) -> Ranker:
    def is_question(turn: Turn) -> bool:
        return questions_by.recognize(turn, []).is_question

    if name == "next":
        return TopCandidate(next_message, is_question)
    torch.set_num_threads(1)
    twm = TwMScorers(TwM.load(weights), WordVectors(encoder))
    return TopCandidate({"rank": twm.rank, "re_rank": twm.re_rank, "re_rank_com": twm.re_rank_com}[name], is_question)
