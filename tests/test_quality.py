"""Floors under the shipped models' figures on the bundled chats. Each is a little under today's."""

from pathlib import Path

import pytest

from core.group import Group
from core.pipeline import Pipeline, Rules
from core.training.corpus import chats_from, read_rows
from core.training.evaluation.figures import figures

FLOORS = {
    "life": {
        "faq_precision": 0.9,
        "faq_recall": 0.8,
        "reply_precision": 0.88,
        "reply_coverage": 0.07,
        "help_precision": 0.77,
        "help_coverage": 0.27,
        "related_top3": 0.82,
    },
    "chat-zh": {
        "question_f1": 0.91,
        "answer_top1": 0.91,
        "faq_precision": 0.9,
        "faq_recall": 0.75,
        "reply_safety": 0.99,
    },
    "chat-en": {
        "question_f1": 0.92,
        "answer_top1": 0.9,
        "faq_precision": 0.9,
        "faq_recall": 0.72,
        "reply_safety": 0.98,
    },
}


@pytest.mark.parametrize("name", FLOORS)
def test_the_figures_hold(models, name):
    chats, outcomes = chats_from(read_rows(Path(__file__).with_name("chats") / f"{name}.jsonl")), []
    for chat in chats:
        pipeline = Pipeline(Group(chat.name), models, Rules())
        for turn in chat.turns:
            pipeline.take(turn.message)
        pipeline.finish()
        outcomes += pipeline.outcomes
    found = figures(chats, outcomes)
    assert {figure: found[figure] for figure, floor in FLOORS[name].items() if found[figure][0] < floor} == {}
