import json
import sys
from pathlib import Path
from typing import get_args

import pytest

from core.errors import UserError
from core.models.base import ENCODER
from core.models.weights import SHIPPED
from core.paper import RecognizerName, methods
from core.paper.vectors import MAX_WORDS, words_and_marks
from core.recognizer import Prediction
from tests.chat import turn

CHAT = Path(__file__).parents[3] / "training-data" / "chat-zh-a.jsonl"
QUESTIONS = ["请问物业几点上班", "門禁卡怎麼辦理？", "where can I park?"]
STATEMENTS = ["八点半开门", "好的谢谢", "thanks, that worked"]


def read(name, texts):
    recognizer = methods.recognizer(name, ENCODER, SHIPPED)
    return [recognizer.recognize(turn(text), []) for text in texts]


def found(name, texts):
    return {text for text, reading in zip(texts, read(name, texts), strict=True) if reading.is_question}


@pytest.mark.parametrize("name", get_args(RecognizerName))
def test_plain_cases(name):
    assert found(name, QUESTIONS + STATEMENTS) == set(QUESTIONS)


@pytest.mark.parametrize("name", get_args(RecognizerName))
def test_a_reading_does_not_depend_on_the_other_texts(name):
    texts = [*QUESTIONS, *STATEMENTS, "🙏", "很长" * 10_000, ""]
    readings = read(name, texts)
    assert readings == [read(name, [text])[0] for text in texts]
    assert readings[-1] == Prediction()


@pytest.mark.parametrize("network", ["cnn", "lstm"])
def test_a_union_finds_what_either_finds(network):
    texts = [json.loads(line)["text"] for line in CHAT.read_text("utf-8").splitlines()]
    by_rules, by_network = found("rbqr", texts), found(network, texts)
    assert by_rules - by_network
    assert by_network - by_rules
    assert found(f"rbqr+{network}", texts) == by_rules | by_network


def test_the_networks_see_marks_and_the_end_of_a_long_text():
    assert words_and_marks("物業上班嗎？") == ["物业", "上班", "吗", "?"]
    assert words_and_marks("word " * 99 + "why") == ["word"] * (MAX_WORDS - 1) + ["why"]


def test_ltp_without_its_extra_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "ltp", None)
    with pytest.raises(UserError, match="ltp extra"):
        methods.recognizer("rbqr", ENCODER, SHIPPED, "some-folder")
