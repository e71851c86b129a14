import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import timedelta

from bot.links import page_path
from core.chat.message import MAX_TEXT_LENGTH
from tests.chat import HOURS, START
from tests.entries import pairs


def entry_for(site, question):
    return site.group(lambda group: group.faq.word_for_word(question))


def test_a_form_sent_twice_acts_once_and_leads_to_the_same_page(site):
    def twice(path, **fields):
        with ThreadPoolExecutor() as pool:
            first, second = pool.map(lambda _: site.post(path, once="page", **fields), range(2))
        assert (first.status_code, second.status_code) == (303, 303)
        assert first.headers["location"] == second.headers["location"]
        return first.headers["location"]

    before, entry = site.questions(), entry_for(site, HOURS)
    twice("/undo", undo=twice(f"/entries/{entry.id}", action="delete", stamp=entry.stamp).split("undo=")[1])
    twice("/new", question="Pets?", answer="Yes")
    assert (site.questions(), site.group(lambda group: len(group.undo))) == (sorted([*before, "Pets?"]), 1)
    form = {"form_token": site.form_token(), "once": "page", "action": "revoke_admin"}
    first, second = (site.http.post(f"{site.admin}/share", data=form).headers["location"] for _ in range(2))
    assert (first, site.http.get(first).status_code) == (second, 200)
    assert site.http.post(f"{site.admin}/share", data={**form, "once": "another"}).status_code == 404


def test_a_refused_form_changes_nothing_and_hands_the_text_back(site):
    site.put("Hi all, is there a gym?", "No", title="is there a gym?")
    before = site.group(pairs)
    for status, response in (
        (409, site.post("/new", question=HOURS.rstrip("？"), answer="my words")),
        (409, site.post("/new", question="Is there a gym", answer="my words")),
        (409, site.post("/entries/999", action="edit", question="Gone?", answer="my words")),
        (400, site.post("/new", question="Long?", answer="my words" * MAX_TEXT_LENGTH)),
        (404, site.http.post("/admin/replaced/new", data={"question": "q", "answer": "my words"})),
    ):
        assert (response.status_code, "my words</textarea>" in response.text) == (status, True)
    assert site.group(pairs) == before


def test_an_action_leads_only_to_the_groups_own_lists(site):
    for back in ("//elsewhere.example/x", "/../../x", "http://[", "https://elsewhere.example"):
        assert site.post("/queue", action="approve", back=back).headers["location"] == site.admin


def test_would_have_said_shows_the_answer_of_that_time_and_marks_hints(site):
    def as_hint(group):
        group.replies.update({key: replace(reply, hint=True) for key, reply in group.replies.items()})

    entry = entry_for(site, HOURS)
    site.post(f"/entries/{entry.id}", action="edit", stamp=entry.stamp, answer="九点")
    site.group(as_hint)
    text = site.http.get(f"{site.admin}/unspoken").text
    assert ("八点半" in text, "九点" in text, "Offered as a maybe" in text) == (True, False, True)


def test_activity_reaches_every_week_with_data(site):
    times = [START - timedelta(weeks=back) for back in (11, 12, 300)]
    site.group(lambda group: [group.count(time, hints=7) for time in times])
    text = "".join(site.http.get(f"{site.admin}/activity?page={page}").text for page in range(1, 5))
    assert set(re.findall(r"<td>([\d-]{10})</td>(?:<td>0</td>){3}<td>7<", text)) == {str(t.date()) for t in times}


def test_members_find_a_substring_and_see_a_notice_once_under_the_groups_name(site):
    site.put("门禁怎么办理？", "带上AB-20931号表格")
    site.put("泳池九点开放。", "泳池九点开放。")
    for query in ("b-209", "號表"):
        found = site.http.get(f"{site.read.replace('/faq/', '/api/')}/search", params={"q": query}).json()
        assert found[0]["question"] == "门禁怎么办理？"
    for path in (site.read, f"{site.admin}/entries"):
        assert site.http.get(path).text.count("泳池九点开放") == 1
    assert "<h1>other</h1>" in site.http.get(site.group(page_path, "other")).text


def test_health_fails_on_a_fault_without_naming_the_group(site):
    assert site.http.get("/health").status_code == 200
    site.store.faults.add("group 松林 has a damaged entry")
    response = site.http.get("/health")
    assert (response.status_code, response.json()) == (503, {"ok": False, "platforms": {}})


def test_a_shared_reply_that_listen_mode_held_back_is_shown_but_cannot_be_edited(site):
    site.group(lambda group: setattr(group, "profile", replace(group.profile, shared_from=("other",))))

    def hold_back(group):
        (shared,) = group.shared.faq.entries
        group.replies.update({key: replace(old, entry=shared, answer="") for key, old in group.replies.items()})
        return shared

    shared = site.group(hold_back)
    text = site.http.get(f"{site.admin}/unspoken").text
    assert "秘密" in text and shared not in text
    assert "秘密" not in site.http.get(site.read).text


def test_a_search_for_an_absent_subject_says_that_nothing_was_found(site):
    for query in ("how do I train a parrot to sing", "量子力学的波函数"):
        page = site.http.get(site.read, params={"q": query, "lang": "en"}).text
        assert "Nothing found" in page and 'class="card"' not in page
        assert site.http.get(f"{site.read.replace('/faq/', '/api/')}/search", params={"q": query}).json() == []
    assert "Nothing found" not in site.http.get(site.read, params={"q": HOURS, "lang": "en"}).text
