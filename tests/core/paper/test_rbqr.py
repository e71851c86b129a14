import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.paper.rbqr import Rbqr
from core.paper.rules import RULES, Role
from core.paper.sentences import tagged


def is_question(text):
    return bool(Rbqr()(text))


def without_table(text):
    """With a parse that fits no row of table 1, so that only the other rules can fire."""
    return bool(Rbqr(lambda words: [{Role("WP")} for _ in words])(text))


@pytest.mark.parametrize(
    "text",
    ["大米5元1斤?", "大米5元1斤？", "你吃饭没", "你买不", "物业上班吗", "能停车么。", "要去医院吗 急", "is it open?"],
)
def test_an_explicit_feature_makes_a_question(text):
    assert without_table(text)


@pytest.mark.parametrize(
    "text", ["电影票还有没有", "这衣服好看不好看", "你吃饭没吃饭", "你去不去买大米", "可不可以停车"]
)
def test_a_not_a(text):
    assert without_table(text)


def test_a_or_b():
    assert without_table("你是坐地铁还是开车")
    assert not without_table("但是我还是想去")


@pytest.mark.parametrize(
    "text",
    [
        "谁有梯子",
        "谁知道物业电话",
        "谁的快递",
        "你来干嘛",
        "这是什么花",
        "附近有什么饭店",
        "想问一下停车费",
        "请问物业电话",
    ],
)
def test_fixed_phrases(text):
    assert without_table(text)


@pytest.mark.parametrize(
    "text", ["你干啥去", "你在干啥子哟", "你晓得他的电话", "明天放假是不，我忘了", "吃饭没，一起去"]
)
def test_dialect_habits(text):
    assert without_table(text)


@pytest.mark.parametrize(
    "text",
    [
        "大米多少钱一斤",
        "还有谁没来",
        "你喜欢吃什么水果",
        "物业几点上班",
        "门禁卡怎么办理",
        "为啥停水了",
        "為什麼停水了",
        "快递在哪儿",
    ],
)
def test_table_one_on_position_and_part_of_speech(text):
    assert is_question(text)
    assert not without_table(text)


@pytest.mark.parametrize(
    "text",
    [
        "谁都可以来",
        "我什么也没说",
        "我不知道他去哪里",
        "这里没有什么问题",
        "没什么",
        "不管你去不去",
        "无论是刮风还是下雨",
        "他几乎每天跑步",
        "他动不动就生气",
    ],
)
def test_no_rules(text):
    assert not is_question(text)


def test_a_no_rule_strikes_only_its_own_feature():
    assert is_question("我什么都不懂，怎么报名")
    assert is_question("我不知道，你们几点到")
    assert is_question("没有身份证怎么办")


@pytest.mark.parametrize("text", ["大米5元1斤", "你买房子", "爱因斯坦的老婆是"])
def test_the_questions_that_the_paper_says_it_misses(text):
    assert not is_question(text)


@pytest.mark.parametrize(
    "text",
    ["", "不", "没 还在车上", "不不不", "这是不对的", "他在多伦多大学读书", "见 https://example.com/a?b=1", "[疑问]"],
)
def test_statements(text):
    assert not is_question(text)


def test_a_long_sentence_needs_an_explicit_feature():
    longest = "谁有" + "书" * (RULES.longest_sentence - 2)
    assert is_question(longest)
    assert not is_question(longest + "书")
    assert is_question(longest + "书吗")


@pytest.mark.parametrize("word", RULES.feature_words)
def test_each_feature_word_is_a_word_of_its_own(word):
    assert word in [found.text for found in tagged(f"小王,{word},谢谢")]


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([*RULES.feature_words, *"不没是都,?! :"]) | st.text(max_size=2), max_size=8))
def test_any_text_gets_a_reading(pieces):
    assert Rbqr()("".join(pieces)) in (0, 1)
