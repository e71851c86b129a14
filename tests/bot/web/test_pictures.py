"""Pictures on the pages, and who may load them."""

import io
from dataclasses import replace
from functools import partial

import pytest
import segno

from bot.links import page_path
from core.faq.entry import Answer, Hold, Proposal
from core.faq.pictures import picture_id
from core.store.pictures import Pictures
from tests.browser import PHONE, chromium
from tests.entries import shown

PUBLISHED, PROPOSED, CANDIDATE, EARLIER = (shown(f"onebot:https://pictures.example/{n}") for n in range(4))
WIDTH = 580


def png():
    segno.make("a map", micro=False).save(file := io.BytesIO(), kind="png", scale=20)
    return file.getvalue()


def hold(site, answer, data):
    site.wait(Pictures(site.store.database).add("g", answer.media[0], data))


def link(base, answer, entry):
    return f"{base}/pictures/{picture_id(answer.media[0])}?entry={entry.id}"


@pytest.fixture
def entry(site):
    """Its answer has a picture that is held, and one that is not."""
    answer = Answer((*shown(PUBLISHED.media[0].source, words="看图").parts, *shown("onebot:gone").parts))
    proposal = Proposal(PROPOSED, Hold.UNSURE, CANDIDATE.parts, (CANDIDATE.parts[0].id,))
    made = site.put("停车场在哪里？")
    made = replace(made, answer=answer, proposal=proposal, history=(EARLIER,), confirmed=made.last_asked)
    site.group(lambda group: group.faq.put(made))
    for one in (PUBLISHED, PROPOSED, CANDIDATE, EARLIER):
        hold(site, one, png())
    return made


def test_members_load_only_a_published_picture_and_admins_only_their_groups(site, entry):
    def statuses(base):
        return [site.http.get(link(base, one, entry)).status_code for one in (PUBLISHED, PROPOSED, CANDIDATE, EARLIER)]

    assert (statuses(site.read), statuses(site.admin)) == ([200, 404, 404, 404], [200] * 4)
    others = [site.group(partial(page_path, admin=admin), "other") for admin in (False, True)]
    for base in (*others, site.read.replace("/faq/", "/admin/")):
        assert statuses(base) == [404] * 4
    response = site.http.get(link(site.read, PUBLISHED, entry))
    assert (response.content, response.headers["content-type"]) == (png(), "image/png")
    assert (response.headers["x-content-type-options"], response.headers["cache-control"]) == ("nosniff", "no-store")
    site.post(f"/entries/{entry.id}", action="delete", stamp=entry.stamp)
    assert statuses(site.read) == [404] * 4


def test_what_is_no_raster_image_is_never_served(site, entry):
    hold(site, gone := shown("onebot:gone"), b"<svg onload='alert(1)'/>")
    assert site.http.get(link(site.admin, gone, entry)).status_code == 404


def test_a_browser_shows_each_held_picture_and_a_placeholder_for_the_rest(site, entry):
    review = f"{site.admin}?page={site.group(lambda group: group.faq.in_review().index(entry)) + 1}"
    pictures = {site.read: 1, f"{site.admin}/entries": 1, review: 3, f"{site.admin}/queue": 2}
    with chromium() as browser, browser.new_context(base_url=site.address, viewport=PHONE) as context:
        page = context.new_page()
        for path, count in pictures.items():
            page.goto(path)
            images = page.locator(".picture img").all()
            for image in images:
                image.scroll_into_view_if_needed()
            assert [image.evaluate("(i) => i.decode().then(() => i.naturalWidth)") for image in images] == [
                WIDTH
            ] * count
            texts = page.locator(".text").all_inner_texts()
            assert (texts.count("看图"), texts.count("[图片]"), "pictures.example" in page.content()) == (1, 1, False)
            assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
