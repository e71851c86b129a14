"""The READMEs' first try in a group."""

from pathlib import Path

import pytest

from tests.chat import replied

STEPS = {
    "README.md": (
        "What time does the library open on Sundays?",
        "It opens at 10am on Sundays.",
        "when does the library open on sunday?",
        "when does the library close on sunday?",
    ),
    "README.zh.md": (
        "请问物业办公室几点上班？",
        "物业早上八点半上班",
        "物业办公室是几点开始上班啊",
        "物业办公室几点下班",
    ),
}


@pytest.mark.parametrize("way", ["ten messages", "ten minutes", "alone"])
@pytest.mark.parametrize("readme", STEPS)
def test_the_steps_work_as_written(chat, readme, way):
    question, answer, repeat, near_miss = STEPS[readme]
    text = (Path(__file__).parents[1] / readme).read_text("utf-8")
    assert all(step in text for step in (question, answer, repeat))
    chat.say("Ann", question)
    answered = chat.say("Ann" if way == "alone" else "Bob", answer)
    if way == "ten minutes":
        chat.wait(minutes=10)
    elif way == "alone":
        chat.command("Ann", "/save", reply_to=answered, from_admin=True)
        for number in range(5):
            chat.say("Ann", str(number), after=3)
    else:
        chat.fill()
    assert replied(chat.ask(repeat, "Ann"))
    chat.wait(minutes=11)
    assert not replied(chat.ask(near_miss, "Ann"))
