import json

import pytest
from playwright.sync_api import expect

from tests.adapters.history.files import LAYOUTS, telegram_chat, write
from tests.browser import PHONE, chromium
from tests.chat import HOURS, PHONE_ANSWER
from tests.chat import PHONE as PHONE_QUESTION
from tests.entries import pairs, wordings

TABS = [
    "/",
    "/queue",
    "/digest",
    "/entries",
    "/unanswered",
    "/doubts",
    "/unspoken",
    "/recent",
    "/import",
    "/activity",
    "/share",
    "/new",
    "/entries/1",
]
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture
def page(browser, site):
    with browser.new_context(base_url=site.address, viewport=PHONE, locale="en-US") as context:
        yield context.new_page()


@pytest.mark.parametrize("locale", ["en-US", "zh-CN"])
def test_every_page_fits_a_phone_runs_no_members_text_and_loads_nothing_from_elsewhere(browser, site, locale):
    with browser.new_context(base_url=site.address, viewport=PHONE, locale=locale, bypass_csp=True) as context:
        page, requested = context.new_page(), []
        page.on("request", lambda request: requested.append(request.url))
        for path in (site.read, *(site.admin + tab.rstrip("/") for tab in TABS)):
            assert page.goto(path).ok, path
            assert page.evaluate("[window.ran, document.documentElement.scrollWidth]") == [None, PHONE["width"]], path
            assert page.evaluate("[...document.querySelectorAll('.card')].every((c) => c.scrollWidth <= c.clientWidth)")
            assert page.locator("html").get_attribute("lang")[:2] == locale[:2]
    assert all(url.startswith(site.address) for url in requested)


def test_a_member_searches_by_meaning(page, site):
    page.goto(site.read)
    page.get_by_role("searchbox").fill("when does the office open")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Closest first")).to_be_visible()
    expect(page.locator("article h2").first).to_have_text(HOURS)


def press(page, key):
    with page.expect_navigation():
        page.keyboard.press(key)


def click(page, name, within=None):
    with page.expect_navigation():
        (within or page).get_by_role("button", name=name).first.click()


def answer_to(site, question):
    return site.group(lambda group: (entry := group.faq.word_for_word(question)) and entry.answer and entry.answer.text)


def test_review_takes_one_key_and_each_decision_can_be_undone(page, site):
    page.goto(site.admin)
    expect(page.get_by_text("我也不太清楚哈哈")).to_be_visible()
    for key, answer in (("a", PHONE_ANSWER), ("1", "我也不太清楚哈哈"), ("r", None)):
        press(page, key)
        assert answer_to(site, PHONE_QUESTION) == answer
        expect(page.get_by_text("Nothing waits for review")).to_be_visible()
        press(page, "u")
    press(page, "e")
    page.locator("[name=answer]").fill("打前台\n或者管家")
    click(page, "Publish")
    assert answer_to(site, PHONE_QUESTION) == "打前台\n或者管家"


def test_entries_are_added_merged_deleted_and_brought_back(page, site):
    before = site.questions()
    page.goto(f"{site.admin}/new")
    page.locator("[name=question]").fill("物业的办公时间")
    page.locator("[name=answer]").fill("见公告")
    click(page, "Publish")
    page.locator(".card", has_text="见公告").get_by_text("Edit").click()
    click(page, "Merge", page.locator("li", has_text=HOURS))
    assert (site.questions(), answer_to(site, "物业的办公时间")) == (before, "物业早上八点半上班")
    click(page, "Delete", page.locator(".card", has_text=HOURS))
    assert HOURS not in site.questions()
    click(page, "Undo")
    assert site.questions() == before


def test_the_lists_of_unanswered_doubted_and_unspoken(page, site):
    page.goto(f"{site.admin}/unspoken")
    expect(page.locator("article h2")).to_have_text("物业办公室是几点开始上班啊")
    page.goto(f"{site.admin}/unanswered")
    page.locator("[name=answer]").fill("北门")
    click(page, "Publish")
    assert answer_to(site, "小区的快递柜在哪里？") == "北门"
    page.goto(f"{site.admin}/doubts")
    click(page, "Still true")
    expect(page.get_by_text("No entry is in doubt")).to_be_visible()


@pytest.mark.parametrize("way", ["file", "paste"])
def test_import_then_share_as_a_file_that_searches_and_prints(page, site, tmp_path, way):
    page.goto(f"{site.admin}/import")
    if way == "file":
        (field := page.locator("[type=file]")).set_input_files(write(tmp_path, LAYOUTS["xlsx"]))
    else:
        (field := page.locator("[name=pasted]")).fill(LAYOUTS["pasted, time below"])
    page.locator("form", has=field).get_by_role("button", name="Import", exact=True).click()
    expect(page.get_by_role("status")).to_contain_text("New messages: 7")
    page.goto(f"{site.admin}/share")
    with page.expect_download() as download:
        page.get_by_role("link", name="HTML").click()
    download.value.save_as(file := tmp_path / "faq.html")
    page.goto(file.as_uri())
    assert page.pdf().startswith(b"%PDF")
    page.get_by_role("searchbox").fill("停车")
    expect(page.get_by_text("停车费在哪里交？")).to_be_visible()
    expect(page.get_by_text(HOURS)).to_be_hidden()
    assert page.evaluate("window.ran") is None


def test_a_bad_paste_is_explained_in_the_pages_language_and_kept(page, site):
    page.goto(f"{site.admin}/import")
    page.locator("[name=pasted]").fill("only a remark")
    page.get_by_role("button", name="Import").last.click()
    expect(page.locator(".problem")).to_contain_text("layout")
    page.get_by_role("link", name="中文").click()
    expect(page.locator(".problem")).to_contain_text("格式")
    expect(page.locator("[name=pasted]")).to_have_value("only a remark")


def upload(page, site, path, button):
    page.goto(f"{site.admin}/import")
    page.locator("[type=file]").set_input_files(path)
    click(page, button)


def test_another_groups_chat_is_asked_about_and_an_import_is_undone(page, site, tmp_path):
    before, file = site.questions(), write(tmp_path, json.dumps(telegram_chat()))
    for button in ("Cancel", "Import it here"):
        upload(page, site, file, "Import")
        expect(page.get_by_text("This file comes from")).to_be_visible()
        assert site.questions() == before
        click(page, button)
    expect(page.get_by_text("New entries:")).to_be_visible()
    added = len(site.questions()) - len(before)
    assert added
    expect(page.get_by_role("status")).to_contain_text(f"New entries: {added}.")
    page.on("dialog", lambda dialog: dialog.accept())
    click(page, "Undo")
    assert (site.questions(), list((tmp_path / "data" / "uploads").iterdir())) == (before, [])


def test_an_edited_export_is_previewed_synced_as_shown_and_undone(page, site, tmp_path):
    site.put("Is there a gym?", "No")
    rows = site.http.get(f"{site.admin}/export/csv").content.decode("utf-8")
    (file := tmp_path / "faq.csv").write_bytes(rows.replace('"g"', '"other"').encode())
    upload(page, site, file, "Preview a sync")
    expect(page.locator(".problem")).to_contain_text("another group's")
    edited = "".join(line for line in rows.replace(HOURS, "几点上班？").splitlines(True) if "Markup" not in line)
    file.write_bytes(f"{edited}Pets?,Yes\r\n".encode())
    upload(page, site, file, "Preview a sync")
    expect(page.locator("article .chip")).to_have_text(["Remove", "Change", "Add"])
    site.put("Learned meanwhile?", "Yes")
    before = site.questions()
    click(page, "Sync")
    expect(page.get_by_text("changed after the preview")).to_be_visible()
    assert site.questions() == before
    click(page, "Sync")
    assert site.questions() == ["Is there a gym?", "Pets?", "几点上班？"]
    page.on("dialog", lambda dialog: dialog.accept())
    click(page, "Undo")
    assert site.questions() == before


def test_a_double_tap_deletes_one_entry_and_the_list_keeps_its_search_page_and_place(page, site):
    for number in range(70):
        site.put(f"Locker {number:02}?", "By the gate")
    before = len(site.questions())
    page.goto(f"{site.admin}/entries?q=ocke")
    page.get_by_role("link", name="Next").click()
    button = page.locator("#row9").get_by_role("button", name="Delete")
    button.scroll_into_view_if_needed()
    # The second tap lands on the next page, on the Delete of the entry that has moved up.
    page.add_init_script("addEventListener('animationstart', () => document.getAnimations().map((a) => a.pause()))")
    with page.expect_navigation():
        button.dblclick()
    box = button.bounding_box()
    page.mouse.click(box["x"] + 5, box["y"] + 5)
    page.wait_for_load_state("networkidle")
    assert len(site.questions()) == before - 1
    assert "q=ocke&page=2" in page.url
    expect(page.locator("#row9")).to_be_in_viewport()
    expect(page.get_by_role("button", name="Undo")).to_be_in_viewport()


def test_several_are_reviewed_at_once_and_any_recent_action_is_undone(page, site):
    for number in range(3):
        site.put(f"Held {number}?", held="Maybe")
    before = site.questions()
    page.goto(f"{site.admin}/entries")
    click(page, "Delete", page.locator(".card", has_text=HOURS))
    page.goto(site.admin)
    page.get_by_role("link", name="several at once").click()
    page.get_by_label("Select all").check()
    page.get_by_label("Held 1?").uncheck()
    click(page, "Approve")
    assert site.group(lambda group: [entry.question for entry in group.faq.in_review()]) == ["Held 1?"]
    page.goto(f"{site.admin}/recent")
    click(page, "Undo", page.locator(".card", has_text="Deleted"))
    assert set(site.questions()) == {*before, "Held 0?", "Held 2?", PHONE_QUESTION}


def test_edit_loads_the_published_answer_and_two_admins_both_keep_their_work(page, site):
    entry = site.put("Where do I pay?", "pay.example.org", "old way", held="pay.example.com")
    tabs = [page, page.context.new_page(), page.context.new_page()]
    for tab in tabs:
        tab.goto(f"{site.admin}/entries/{entry.id}")
    expect(page.locator("[name=answer]")).to_have_value("pay.example.org")
    for tab, typed in zip(tabs, ("first way", "old way\nsecond way"), strict=False):
        tab.locator("[name=wordings]").fill(typed)
        click(tab, "Publish")
    site.post(f"/entries/{entry.id}", action="edit", stamp=entry.stamp, answer="At the desk")
    tabs[2].locator("[name=answer]").fill("By card")
    click(tabs[2], "Publish")
    expect(tabs[2].get_by_role("alert")).to_contain_text("At the desk")
    click(tabs[2], "Replace with my text")
    assert site.group(pairs)["Where do I pay?"] == "By card"
    assert sorted(site.group(lambda group: wordings(group, entry.id))[1:]) == ["first way", "second way"]
    assert site.group(lambda group: group.faq.entries[entry.id].proposal) == entry.proposal


def test_typed_text_outlasts_a_restart_and_the_sending_of_another_form(page, site):
    site.put("Is there a gym?")
    page.goto(f"{site.admin}/unanswered")
    gym, locker = (page.locator(".card", has_text=text) for text in ("gym", "快递柜"))
    gym.locator("textarea").fill("On the roof")
    locker.locator("textarea").fill("北门")
    click(page, "Publish", locker)
    expect(gym.locator("textarea")).to_have_value("On the roof")
    site.app.state.site.form_key = b"after a restart"
    click(page, "Publish", gym)
    click(page, "Send again")
    assert answer_to(site, "Is there a gym?") == "On the roof"


def test_the_week_is_tended_from_its_digest(page, site):
    known = site.put("Where do I get a new key?", "At the desk")
    for question in ("Lost my key, what now?", "Where do I get a lock?"):
        site.put(question, like=known.id)
    site.put("Is there wifi?", held="Yes")
    page.goto(f"{site.admin}/digest")
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
    click(page, "Approve", page.locator(".card", has_text="Is there wifi?"))
    click(page, "Same question", page.locator(".card", has_text="Lost my key"))
    expect(page.get_by_role("link", name="This week")).to_have_attribute("aria-current", "page")
    page.goto(f"{site.admin}/unanswered")
    click(page, "Another question")
    expect(page.get_by_role("status")).to_contain_text("Kept as another question")
    expect(page.locator(".card", has_text="a lock").get_by_role("textbox")).to_be_visible()
    assert answer_to(site, "Is there wifi?") == "Yes"
    assert answer_to(site, "Lost my key, what now?") == "At the desk"
