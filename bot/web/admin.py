"""The lists that the admin link opens."""

from fastapi import APIRouter, Response

from bot.clock import local_now
from bot.digest import digest_of
from bot.digest.text import period, sections, summary
from bot.web import chart
from bot.web.frame import admin_page, doubted, unspoken, without_answer
from bot.web.pages import Paged, language_for
from bot.web.recent import recent_actions
from bot.web.site import Admin
from core.group.shared import is_shared

router = APIRouter(prefix="/admin/{token}", include_in_schema=False)


@router.get("")
async def review(visit: Admin, page: int = 1) -> Response:
    waiting = await visit.with_group(lambda group: group.faq.in_review())
    return await admin_page(visit, "review", paged=Paged(waiting, page, size=1))


@router.get("/queue")
async def queue(visit: Admin, page: int = 1) -> Response:
    waiting = await visit.with_group(lambda group: group.faq.in_review())
    return await admin_page(visit, "queue", tab="review", paged=Paged(waiting, page))


@router.get("/digest")
async def digest(visit: Admin) -> Response:
    week, language = await visit.with_group(lambda group: digest_of(group, local_now())), language_for(visit.request)
    parts = {"period": period(week), "summary": summary(week, language), "sections": list(sections(week, language))}
    return await admin_page(visit, "digest", **parts)


@router.get("/entries")
async def entries(visit: Admin, q: str = "", page: int = 1) -> Response:
    return await admin_page(visit, "entries", query=q.strip(), paged=Paged(await visit.entries(q), page))


@router.get("/unanswered")
async def unanswered(visit: Admin, page: int = 1) -> Response:
    found = await visit.with_group(without_answer)
    return await admin_page(visit, "unanswered", paged=Paged(found, page))


@router.get("/doubts")
async def doubts(visit: Admin, page: int = 1) -> Response:
    return await admin_page(visit, "doubts", paged=Paged(await visit.with_group(doubted), page))


@router.get("/unspoken")
async def would_have_said(visit: Admin, page: int = 1) -> Response:
    return await admin_page(visit, "unspoken", paged=Paged(await visit.with_group(unspoken), page), is_shared=is_shared)


@router.get("/recent")
async def recent(visit: Admin) -> Response:
    return await admin_page(visit, "recent", actions=await visit.with_group(recent_actions))


@router.get("/activity")
async def activity(visit: Admin, page: int = 1) -> Response:
    weeks = await visit.with_group(lambda group: dict(group.weeks))
    paged = Paged(chart.last_mondays(weeks), page, size=1)
    columns = [column for monday in paged.rows for column in chart.columns(weeks, monday)]
    return await admin_page(visit, "activity", paged=paged, columns=columns, series=chart.SERIES, height=chart.HEIGHT)
