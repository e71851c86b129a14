import pytest

from bot.export import Format, exported, render
from core.group import Group
from tests.browser import PHONE, chromium
from tests.entries import put

ENTRIES = [
    ("物业电话是多少？", "0571-88886666"),
    ("停车费在哪里交？", "去物业前台", "车位管理费怎么缴"),
    ("物业几点上班？", "八点半"),
    ("How do I reset my password?", "Use the link on the login page.", "I am locked out of my account"),
    ("How do I pay the rent?", "By bank transfer."),
]


@pytest.fixture(scope="module")
def page():
    group = Group("g")
    for texts in ENTRIES:
        put(group, *texts)
    with chromium() as browser:
        page = browser.new_page(viewport=PHONE)
        page.set_content(render(exported(group), Format.HTML).decode("utf-8"))
        yield page


@pytest.mark.parametrize(
    ("typed", "found"),
    [
        ("你好，请问有没有人知道咱们小区物业的电话啊？", [0]),
        ("請問停車費要去哪裡交", [1]),
        ("我想问一下车位的管理费应该怎么缴纳呢", [1]),
        ("物业", [0, 1, 2]),
        ("8888", [0]),
        ("Hi, can anyone tell me how resetting a forgotten password works?", [3]),
        ("help, my account got locked", [3]),
        ("passw", [3]),
        ("How do I book the gym?", []),
        ("请问游泳池在哪里？", []),
        ("", [0, 1, 2, 3, 4]),
    ],
)
def test_the_offline_file_finds_an_entry_from_a_whole_question_or_a_piece(page, typed, found):
    page.get_by_role("searchbox").fill(typed)
    assert page.locator(".question:visible").all_text_contents() == [ENTRIES[place][0] for place in found]
    assert page.get_by_text("没有找到").is_visible() == (not found)
