from dataclasses import replace
from datetime import timedelta

import pytest

from adapters.outgoing import utf16_length
from bot.digest import Reception, digest_of
from bot.digest.message import digest_message
from bot.digest.text import digest_text
from bot.service.digests import last_monday_morning
from core.group import Group
from core.group.reply import Reply
from core.learning.curation import Curator
from tests.chat import START
from tests.entries import put

NOW, LAST_MONTH, LAST_YEAR = START + timedelta(days=1), START - timedelta(days=30), START - timedelta(days=365)


@pytest.fixture
def group():
    return Group("-1001234567890123")


def labels(message):
    return [[button.label for button in row] for row in message.buttons]


def test_it_holds_the_week_and_all_that_waits(group):
    put(group, "Old?", "yes", time=LAST_MONTH)
    put(group, "Given up?", time=LAST_MONTH)
    put(group, "New?", "yes")
    put(group, "Once?")
    put(group, "Often?", times_asked=4)
    put(group, "Held?", held="maybe", time=LAST_MONTH)
    put(group, "Stale?", "was so", time=LAST_YEAR)
    Curator(group, START).approve(put(group, "Approved late?", held="so", time=LAST_MONTH).id)
    digest = digest_of(group, NOW)
    lists = (digest.new, digest.unanswered, digest.review, digest.doubts)
    assert [[entry.question for entry in entries] for entries in lists] == [
        ["New?", "Approved late?"],
        ["Often?", "Once?"],
        ["Held?"],
        ["Stale?"],
    ]
    assert "3. Often? (asked 4 times)" in digest_text(digest, "en")
    assert "3. Often? (问过 4 次)" in digest_text(digest, "zh")
    assert labels(digest_message(digest, "1", "en"))[:3] == [
        ["1 Approve", "1 Reject"],
        ["2 Still true", "2 Fix", "2 Delete"],
        ["3 Answer", "3 Delete"],
    ]


def test_replies_and_hints_are_counted_apart(group):
    reply = Reply(asking="", entry="", lane="", topic="", time=START, asker="", question="", spoken=True, after=0)
    changes = [{}, {"thanked": True}, {"objectors": ("a", "b"), "retracted": True}, {"hint": True, "thanked": True}]
    for key, change in enumerate([*changes, {"spoken": False}, {"time": LAST_MONTH}]):
        group.replies[str(key)] = replace(reply, **change)
    digest = digest_of(group, NOW)
    assert (digest.replies, digest.hints, digest.held_back) == (Reception(3, 1, 1), Reception(1, 1, 0), 1)
    assert "Replies: 3 (1 thanked, 1 called wrong)" in digest_text(digest, "en")


@pytest.mark.parametrize("language", ["zh", "en"])
def test_the_fullest_fits_one_message_and_vouches_for_nothing_unseen(group, language):
    long = "😀" * 3000
    group.profile = replace(group.profile, name=long)
    group.faq.last_id = 10**8
    for _ in range(9):
        for fields in ({"answer": long}, {}, {"held": long}, {"answer": long, "time": LAST_YEAR}):
            last = put(group, long, times_asked=1000, **fields)
        put(group, long, like=last.id)
    message = digest_message(digest_of(group, NOW), "1", language)
    data = [button.data for row in message.buttons for button in row]
    assert utf16_length(message.text) < 4096
    assert max(map(len, data)) <= 64
    assert not [one for one in data if one.startswith(("approve", "confirm"))]


def test_the_week_turns_on_monday_at_nine():
    assert last_monday_morning(START) == last_monday_morning(START + timedelta(days=6, hours=23)) == START
    assert last_monday_morning(START - timedelta(minutes=1)) == START - timedelta(days=7)
