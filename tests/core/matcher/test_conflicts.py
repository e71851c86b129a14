import pytest

from core.chat.pasted import condensed
from core.matcher.conflicts import conflict, same_error


def traceback(user, line, error):
    return f'Traceback (most recent call last):\n  File "/home/{user}/app.py", line {line}, in main\n    go()\n{error}'


@pytest.mark.parametrize(
    ("first", "second", "why"),
    [
        ("3号楼几点关门", "五号楼几点关门", "number"),
        ("3号楼电梯啥时候修好", "腿疼爬不动了，5号楼那部坏了一周没人管", "number"),
        ("报名衣服选了S 本人180斤 还有救吗", "T恤填小了一号 怎么办", None),
        ("什么是物业费", "物业费是什么", None),
        ("怎么装docker", "怎么装podman", "name"),
        ("why does the fan spin", "why does the fan not spin", "negation"),
        ("convert png to svg", "convert svg to png", "direction"),
        ("业主能投诉租户吗", "租户能投诉业主吗", "roles"),
        ("can a coach remove a captain", "can a captain remove a coach", "roles"),
        ("tea or coffee at the desk?", "coffee or tea at the desk?", None),
        ("月卡和年卡有什么区别", "年卡和月卡有什么区别", None),
        (traceback("a", 1, "KeyError: 'port'"), traceback("a", 1, "KeyError: 'host'"), "error"),
    ],
)
def test_what_sets_two_questions_apart(first, second, why):
    assert conflict(first, second) == conflict(second, first) == why


def test_an_error_is_the_same_whatever_its_paths_times_and_lines():
    first = "[2026-01-05 10:00:01] ERROR cannot read /srv/ann/site/config.yaml:12: permission denied"
    second = "help\n[2026-02-09 23:10:44] ERROR cannot read /home/bo/config.yaml:7: permission denied"
    assert same_error(first, second)
    assert not same_error("Error: not found", "Error: not found")


def test_a_traceback_is_read_as_the_members_words_and_its_error():
    assert condensed("why?\n" + traceback("ann", 8, "OSError: disk full")) == "why?\nOSError: disk full"
    assert condensed("meet at 10:30:00 in /srv/a/b") == "meet at 10:30:00 in /srv/a/b"
