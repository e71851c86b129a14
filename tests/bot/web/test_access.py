import socket
from urllib.parse import urlsplit

from bot.links import page_path
from bot.web.guards import MAX_FORM_BYTES, REQUESTS_A_MINUTE
from bot.web.site import SEARCHES_A_MINUTE
from tests.chat import HOURS, PHONE


def api(link):
    return link.replace("/faq/", "/api/")


def test_members_see_published_entries_without_names_or_other_wordings(site):
    for path in (
        site.read,
        f"{site.read}?q=上班",
        f"{api(site.read)}/entries",
        f"{api(site.read)}/search?q=office hours",
    ):
        text = site.http.get(path).text
        assert HOURS in text
        assert not [words for words in ("老李", "小周", "开始上班啊", PHONE, "秘密", site.admin) if words in text]


def test_each_link_opens_only_its_own_pages(site):
    read_token, admin_token = site.read.split("/")[-1], site.admin.split("/")[-1]
    for path in (f"/admin/{read_token}", f"/faq/{admin_token}", "/faq/g", "/admin/%20", "/api/other/entries", "/docs"):
        assert site.http.get(path).status_code == 404
    assert "松林" not in site.http.get("/").text + site.http.get("/health").text
    other = site.group(page_path, "other")
    assert [entry["question"] for entry in site.http.get(f"{api(other)}/entries").json()] == ["别的群的秘密"]


def test_revoked_links_stop_working(site):
    site.post("/share", action="revoke_read")
    new_admin = site.post("/share", action="revoke_admin").headers["location"]
    assert [site.http.get(path).status_code for path in (site.read, site.admin, new_admin)] == [404, 404, 200]


def test_a_form_from_another_site_changes_nothing(site):
    before = site.questions()
    for token in ({}, {"form_token": "guess"}, {"form_token": "猜"}):
        assert site.http.post(f"{site.admin}/new", data={"question": "q", "answer": "a", **token}).status_code == 403
    assert site.questions() == before


def test_nobody_approves_what_they_have_not_seen(site):
    entry = site.group(lambda group: group.faq.in_review()[0])
    assert site.post(f"/entries/{entry.id}", action="approve", stamp="earlier").status_code == 409
    assert site.post(f"/entries/{entry.id}", action="approve", stamp=entry.stamp).status_code == 303


def test_every_answer_is_noindex_and_sends_no_referrer(site):
    for path in (site.read, site.admin, "/nothing", f"{site.read}?page=x", f"{site.admin}/export/html"):
        headers = site.http.get(path).headers
        assert (headers["referrer-policy"], headers["x-robots-tag"]) == ("no-referrer", "noindex, nofollow")


def test_a_large_request_is_refused_before_it_is_read(site):
    address = urlsplit(site.address)
    with socket.create_connection((address.hostname, address.port)) as connection:
        head = f"POST {site.admin}/new HTTP/1.1\r\nHost: x\r\nContent-Length: {MAX_FORM_BYTES + 1}\r\n\r\n"
        connection.sendall(head.encode())
        assert b" 413 " in connection.recv(100)
    assert site.http.post(f"{site.admin}/new", content=iter([b"chunked"])).status_code == 411
    assert site.http.get(site.read, params={"q": "x" * 501}).status_code == 413


def test_searches_and_requests_have_a_rate(site):
    assert 429 in {site.http.get(f"{site.read}?q=a").status_code for _ in range(2 * SEARCHES_A_MINUTE)}
    assert site.http.get(site.read).status_code == 200
    assert any(site.http.get("/").status_code == 429 for _ in range(2 * REQUESTS_A_MINUTE))


def test_the_api_is_described(site):
    paths = site.http.get("/openapi.json").json()["paths"]
    assert set(paths) == {"/api/{token}/entries", "/api/{token}/search", "/health"}
