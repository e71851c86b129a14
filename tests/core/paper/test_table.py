"""Table 1 on given parses, written as word/head/label like the paper's figure 1."""

import pytest

from core.paper.rbqr import table_matches
from core.paper.rules import RULES
from core.paper.sentences import Word, distances
from core.paper.syntax import roles_from_arcs

WHY = "为什么"
WHO = "谁 谁家 哪位 哪里 何时 何地 何处 何年 何月 多久"
WHAT = "什么 哪 哪个 哪些 多快 多少 几 多大 多长 哪家 多宽 多高 多远 多重"
HOW = "怎么 咋 怎么样 咋样 怎么办 如何"

# For each row: its words, a parse at the row's limit, and one just outside it. _ is the feature word.
ROWS = [
    (WHY, "这/2/SBV _/0/HED 呢/2/RAD", "这/2/SBV 是/0/HED _/2/CMP"),
    (WHY, "_/2/ADV 停水/0/HED", "他/2/SBV 解释/0/HED _/4/ADV 停水/2/VOB"),
    (WHY, "交/0/HED 钱/1/VOB _/4/ADV 停水/1/COO", "_/2/ADV 停水/3/SBV 是/0/HED 谜/3/VOB"),
    (WHY, "这/2/SBV 是/0/HED _/2/VOB 呢/2/RAD", "这/2/SBV 是/0/HED _/2/VOB 了/2/RAD 呢/2/RAD"),
    (WHO, "今天/3/ADV _/3/SBV 值班/0/HED", "今天/4/ADV 晚上/4/ADV _/4/SBV 值班/0/HED"),
    (WHO, "你/2/SBV 找/0/HED _/2/VOB 啊/2/RAD", "你/2/SBV 找/0/HED _/2/VOB 都/5/ADV 行/2/COO"),
    (WHAT, "价格/2/SBV _/0/HED", "价格/3/SBV _/3/ADV 涨/0/HED"),
    (WHAT, "这里/3/ADV _/3/SBV 好吃/0/HED", "今天/4/ADV 这里/4/ADV _/4/SBV 好吃/0/HED"),
    (WHAT, "你/2/SBV 要/0/HED _/2/VOB 啊/2/RAD", "你/2/SBV 要/0/HED _/2/VOB 就/5/ADV 拿/2/COO"),
    (WHAT, "_/2/ATT 价格/0/HED", "_/2/ATT 价格/3/SBV 合适/0/HED"),
    (WHAT, "_/2/ATT 时候/3/ADV 开门/0/HED", "在/4/ADV _/3/ATT 时候/1/POB 开门/0/HED"),
    (WHAT, "吃/0/HED _/3/ATT 菜/1/VOB 啊/1/RAD", "吃/0/HED _/3/ATT 菜/1/VOB 都/5/ADV 行/1/COO"),
    (HOW, "味道/2/SBV _/0/HED", "做/0/HED 得/1/RAD _/1/CMP"),
    (HOW, "这个/3/FOB _/3/ADV 用/0/HED", "教/0/HED _/3/ADV 用/1/VOB"),
    (HOW, "_/3/SBV 才/3/ADV 好/0/HED", "到底/4/ADV _/4/SBV 才/4/ADV 好/0/HED"),
    (HOW, "觉得/0/HED _/1/VOB 啊/1/RAD", "觉得/0/HED _/1/VOB 就/4/ADV 说/1/COO"),
]


def matches(parse):
    texts, heads, labels = zip(*(word.split("/") for word in parse.split()), strict=True)
    roles = roles_from_arcs([int(head) for head in heads], labels)
    return [texts[index] for index in table_matches([Word(text) for text in texts], lambda _: roles)]


def words(text):
    return [Word(word) for word in text.split()]


@pytest.mark.parametrize(("features", "inside", "outside"), ROWS)
def test_each_row_for_each_of_its_words(features, inside, outside):
    for feature in features.split():
        assert matches(inside.replace("_", feature)) == [feature]
        assert matches(outside.replace("_", feature)) == []


def test_the_table_has_no_further_rows():
    assert sum(len(section.rows) for section in RULES.table) == len(ROWS)


def test_the_papers_distances():
    assert distances(words("还有 谁 没 来 ?"), 1)[0] == 2
    assert distances(words("你 喜欢 吃 什么 水果 ?"), 3)[1] == 3


def test_the_papers_sentences():
    assert matches("还有/4/ADV 谁/4/SBV 没/4/ADV 来/0/HED ?/4/WP") == ["谁"]
    assert matches("你/2/SBV 喜欢/0/HED 吃/2/VOB 什么/5/ATT 水果/3/VOB ?/2/WP") == ["什么"]


def test_figure_one():
    assert matches("“/3/WP 你/3/SBV 有/0/HED 其他/6/ATT 什么/6/ATT 问题/3/VOB ”/3/WP") == ["什么"]
    assert distances(words("“ 你 有 其他 什么 问题 ”"), 4)[1] == 2


@pytest.mark.parametrize("mark", "?!,:")
def test_distances_are_within_the_clause(mark):
    assert distances(words(f"大家 好 {mark} 谁 值班 {mark} 我 找 他"), 3) == (1, 3)
