"""The forms that the admin pages post."""

import io
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from urllib.parse import urlencode

from fastapi import APIRouter, HTTPException, Response
from fastapi.responses import RedirectResponse
from starlette.datastructures import FormData, UploadFile

from bot.clock import local_now
from bot.links import page_path
from bot.web.site import Admin, Posted, Visit, typed
from bot.web.uploads import Upload
from bot.wording import shortened
from core.faq.entry import Answer, Source, Wording
from core.group import Group
from core.learning.curation import Curator

router = APIRouter(prefix="/admin/{token}", include_in_schema=False)

_LISTS = ("entries", "unanswered", "doubts")
_NAME_LENGTH = 100


@router.post("/new")
async def add(visit: Admin, form: Posted) -> Response:
    def add_entry(group: Group) -> str:
        curator = Curator(group, local_now())
        question, answer = curator.typed(typed(form, "question")), curator.typed(typed(form, "answer"))
        return curator.add(Wording((question,)), Answer((answer,), source=Source.ADMIN))

    return _back(visit, form, await visit.with_group(add_entry))


@router.post("/entries/{entry_id}")
async def change(visit: Admin, form: Posted, entry_id: str) -> Response:
    return _back(visit, form, await visit.with_group(partial(_change, form, entry_id)))


@router.post("/undo")
async def undo(visit: Admin, form: Posted) -> Response:
    await visit.with_group(lambda group: Curator(group, local_now()).undo(typed(form, "undo")))
    return _back(visit, form)


@router.post("/import")
async def start_import(visit: Admin, form: Posted) -> Response:
    site, file, pasted = visit.site, form.get("file"), typed(form, "pasted")
    if (running := site.uploads.get(visit.group_id)) and running.is_running:
        raise HTTPException(429)
    if isinstance(file, UploadFile) and file.filename:
        upload, content = Upload(shortened(file.filename, _NAME_LENGTH)), file.file
        # The form closes its files when the request ends, and the import outlasts that.
        file.file = io.BytesIO()
    else:
        upload, content = Upload("pasted text"), io.BytesIO(pasted.encode("utf-8-sig", "replace"))
    site.uploads[visit.group_id] = upload
    upload.start(content, site.store, site.models, site.settings.rules(importing=True), visit.group_id)
    return RedirectResponse(f"{visit.base}/import", 303)


@router.post("/share")
async def change_sharing(visit: Admin, form: Posted) -> Response:
    def apply(group: Group) -> str:
        action = typed(form, "action")
        if action == "rename":
            group.profile = replace(group.profile, name=shortened(typed(form, "name"), _NAME_LENGTH))
        page_path(group, renew=action == "revoke_read")
        return page_path(group, admin=True, renew=action == "revoke_admin")

    return RedirectResponse(f"{await visit.with_group(apply)}/share", 303)


def _change(form: FormData, entry_id: str, group: Group) -> str:
    curator = Curator(group, local_now())
    curator.unchanged(entry_id, typed(form, "stamp"))
    if "pick" in form:
        return curator.approve(entry_id, typed(form, "pick"))
    if "into" in form:
        return curator.merge(entry_id, typed(form, "into"))
    action = typed(form, "action")
    if action == "edit":
        wordings = [typed(form, "question"), *filter(str.strip, typed(form, "wordings").split("\n"))]
        said = [curator.typed(text) for text in wordings] if "question" in form else None
        return curator.edit(entry_id, curator.typed(typed(form, "answer")), said)
    simple: dict[str, Callable[[str], str]] = {
        "approve": curator.approve,
        "reject": curator.reject,
        "confirm": curator.confirm,
        "delete": curator.delete,
    }
    if action not in simple:
        raise HTTPException(400)
    return simple[action](entry_id)


def _back(visit: Visit, form: FormData, undo_id: str = "") -> Response:
    """To the list that the form stood in."""
    tab, page = typed(form, "tab"), typed(form, "page")
    query = {"page": page if page.isdecimal() and page != "1" else "", "undo": undo_id}
    path = visit.base + (f"/{tab}" if tab in _LISTS else "")
    return RedirectResponse(
        f"{path}?{urlencode({key: value for key, value in query.items() if value})}".rstrip("?"), 303
    )
