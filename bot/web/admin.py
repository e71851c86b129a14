"""The pages that the admin link opens."""

import asyncio

from fastapi import APIRouter, HTTPException, Response

from bot.clock import local_now
from bot.export import Format, exported
from bot.export import render as render_export
from bot.links import page_path
from bot.web import chart
from bot.web.pages import Paged, render
from bot.web.site import Admin, Visit
from core.faq.entry import Entry
from core.faq.freshness import doubt
from core.group import Group
from core.group.reply import Reply
from core.ranker import Status

router = APIRouter(prefix="/admin/{token}", include_in_schema=False)

_MERGE_CHOICES = 5


@router.get("")
async def review(visit: Admin, page: int = 1) -> Response:
    queue = await visit.with_group(lambda group: group.faq.in_review())
    return await _page(visit, "review", paged=Paged(queue, page, size=1))


@router.get("/entries")
async def entries(visit: Admin, q: str = "", page: int = 1) -> Response:
    return await _page(visit, "entries", query=q.strip(), paged=Paged(await visit.entries(q), page))


@router.get("/new")
async def new_entry(visit: Admin) -> Response:
    return await _page(visit, "edit", entry=None)


@router.get("/entries/{entry_id}")
async def edit_entry(visit: Admin, entry_id: str, q: str = "") -> Response:
    if not (entry := await visit.with_group(lambda group: group.faq.entries.get(entry_id))):
        raise HTTPException(404)
    others = [other for other in await visit.entries(q or entry.question[:200]) if other.id != entry_id]
    return await _page(visit, "edit", entry=entry, query=q, others=others[:_MERGE_CHOICES])


@router.get("/unanswered")
async def unanswered(visit: Admin, page: int = 1) -> Response:
    found = await visit.with_group(lambda group: group.faq.unanswered())
    return await _page(visit, "unanswered", paged=Paged(found, page))


@router.get("/doubts")
async def doubts(visit: Admin, page: int = 1) -> Response:
    return await _page(visit, "doubts", paged=Paged(await visit.with_group(_doubted), page))


@router.get("/unspoken")
async def unspoken(visit: Admin, page: int = 1) -> Response:
    return await _page(visit, "unspoken", paged=Paged(await visit.with_group(_unspoken), page))


@router.get("/import")
async def import_page(visit: Admin) -> Response:
    return await _page(visit, "import", upload=visit.site.uploads.get(visit.group_id), Status=Status)


@router.get("/activity")
async def activity(visit: Admin) -> Response:
    columns = await visit.with_group(lambda group: chart.columns(group.weeks))
    return await _page(visit, "activity", columns=columns, height=chart.HEIGHT)


@router.get("/share")
async def share(visit: Admin) -> Response:
    public_url = visit.site.settings.web.public_url
    link = (public_url or str(visit.request.base_url).rstrip("/")) + await visit.with_group(page_path)
    return await _page(visit, "share", link=link, is_public=bool(public_url))


@router.get("/export/{format}")
async def export(visit: Admin, format: Format) -> Response:
    content = await asyncio.to_thread(render_export, await visit.with_group(exported), format)
    headers = {"Content-Disposition": f'attachment; filename="faq.{format}"'}
    return Response(content, media_type="application/octet-stream", headers=headers)


async def _page(visit: Visit, template: str, **values: object) -> Response:
    def frame(group: Group) -> dict[str, object]:
        counts = {
            "review": len(group.faq.in_review()),
            "entries": len(group.faq.published()),
            "unanswered": len(group.faq.unanswered()),
            "doubts": len(_doubted(group)),
            "unspoken": len(_unspoken(group)),
        }
        undo = visit.request.query_params.get("undo", "")
        return {"name": group.profile.name or group.id, "counts": counts, "undo": undo if undo in group.undo else ""}

    values |= await visit.with_group(frame)
    return render(visit.request, template, base=visit.base, form_token=visit.form_token, tab=template, **values)


def _doubted(group: Group) -> list[Entry]:
    now = local_now()
    return [entry for entry in group.faq.published() if doubt(entry, now)]


def _unspoken(group: Group) -> list[tuple[Reply, Entry]]:
    """What listen mode held back, newest first."""
    held = sorted((r for r in group.replies.values() if r.question and not r.spoken), key=lambda r: r.time)
    return [(r, entry) for r in reversed(held) if (entry := group.faq.entries.get(r.entry)) and entry.answer]
