"""The Share tab: exports, the two links and the page's title."""

import asyncio
from dataclasses import replace

from fastapi import APIRouter, Request, Response

from bot.export import Format, exported, render
from bot.links import page_path
from bot.web.forms import once, posted, read_form, typed
from bot.web.frame import admin_page
from bot.web.site import Admin, as_admin
from bot.wording import shortened
from core.group import Group

router = APIRouter(prefix="/admin/{token}", include_in_schema=False)

_NAME_LENGTH = 100


@router.get("/share")
async def share(visit: Admin) -> Response:
    public_url = visit.site.settings.web.public_url
    link = (public_url or str(visit.request.base_url).rstrip("/")) + await visit.with_group(page_path)
    return await admin_page(visit, "share", link=link, is_public=bool(public_url))


@router.get("/export/{format}")
async def export(visit: Admin, format: Format) -> Response:
    content = await asyncio.to_thread(render, await visit.with_group(exported), format)
    headers = {"Content-Disposition": f'attachment; filename="faq.{format}"'}
    return Response(content, media_type="application/octet-stream", headers=headers)


@router.post("/share")
async def change_sharing(request: Request, token: str) -> Response:
    """The link is checked inside `once`: a second tap on "Replace the admin link" comes by the old one."""
    form = await read_form(request)

    def apply(group: Group) -> str:
        action = typed(form, "action")
        if action == "rename":
            group.profile = replace(group.profile, name=shortened(typed(form, "name"), _NAME_LENGTH))
        page_path(group, renew=action == "revoke_read")
        return page_path(group, admin=True, renew=action == "revoke_admin")

    async def act() -> str:
        visit = await as_admin(request, token)
        await posted(visit)
        return f"{await visit.with_group(apply)}/share"

    return await once(request, form, act)
