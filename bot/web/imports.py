"""The Import tab: chat and FAQ files, syncing an edited export, and undoing either."""

import copy
import io
from functools import partial

from fastapi import APIRouter, HTTPException, Response
from starlette.datastructures import UploadFile

from bot.clock import local_now
from bot.importing import apply_sync, plan_sync
from bot.web.forms import Posted, once, typed
from bot.web.frame import admin_page
from bot.web.pages import Paged, language_for
from bot.web.refusals import reason
from bot.web.site import Admin
from bot.web.uploads import State, Upload
from bot.wording import say, shortened
from core.errors import UserError
from core.group import Group
from core.importing import undo_import
from core.learning.sync import Kind, Plan

router = APIRouter(prefix="/admin/{token}/import", include_in_schema=False)

_NAME_LENGTH = 100
_IMPORTS_LISTED = 20


@router.get("")
async def import_page(visit: Admin, page: int = 1) -> Response:
    # A copy, since it goes on running while the page is put together.
    upload = copy.copy(visit.site.uploads.get(visit.group_id))
    if upload and upload.state is State.PREVIEW:
        try:
            plan = await visit.with_group(partial(plan_sync, upload.rows))
        except UserError as error:
            upload.state, upload.error = State.FAILED, error
        else:
            paged = Paged(plan.changes, page)
            return await admin_page(visit, "sync", tab="import", upload=upload, plan=plan, paged=paged, kinds=Kind)
    imports = await visit.with_group(lambda group: sorted(group.imports.items(), key=lambda item: -int(item[0])))
    problem = reason(upload.error, language_for(visit.request)) if upload and upload.error else ""
    shown = upload if upload and upload.state is not State.EXPIRED else None
    return await admin_page(
        visit, "import", upload=shown, problem=problem, imports=imports[:_IMPORTS_LISTED], kinds=Kind
    )


@router.post("")
async def start(visit: Admin, form: Posted) -> Response:
    site, file, pasted = visit.site, form.get("file"), typed(form, "pasted")
    new_upload = partial(Upload, site.settings, site.store, site.models, visit.group_id)

    async def act() -> str:
        if (last := site.uploads.get(visit.group_id)) and last.state is State.RUNNING:
            raise HTTPException(429)
        if isinstance(file, UploadFile) and file.filename:
            upload, content = new_upload(shortened(file.filename, _NAME_LENGTH)), file.file
            # The form closes its files when the request ends, and the import outlasts that.
            file.file = io.BytesIO()
        else:
            upload = new_upload(say(language_for(visit.request), "web.pasted"))
            upload.pasted, content = pasted, io.BytesIO(pasted.encode("utf-8-sig", "replace"))
        site.uploads[visit.group_id] = upload
        upload.start(content, sync="sync" in form)
        if last:
            await last.stop()
        return f"{visit.base}/import"

    return await once(visit.request, form, act)


@router.post("/decide")
async def decide(visit: Admin, form: Posted) -> Response:
    """The answer to "another group?", or to a preview. It holds only for the file that was shown."""
    upload, here = visit.site.uploads.get(visit.group_id), f"{visit.base}/import"

    def sync_as_shown(upload: Upload, group: Group) -> Plan | None:
        is_as_shown = plan_sync(upload.rows, group).stamp == typed(form, "stamp")
        return apply_sync(upload.rows, upload.name, group)[0] if is_as_shown else None

    async def act() -> str:
        if not upload or upload.id != typed(form, "upload") or upload.state not in (State.ASKING, State.PREVIEW):
            return here
        if typed(form, "action") != "go":
            del visit.site.uploads[visit.group_id]
            await upload.stop()
        elif upload.state is State.ASKING:
            upload.allow()
        elif plan := await visit.with_group(partial(sync_as_shown, upload)):
            upload.state, upload.synced, upload.rows = State.DONE, plan, []
        else:
            return f"{here}?changed=1"
        return here

    return await once(visit.request, form, act)


@router.post("/undo")
async def undo(visit: Admin, form: Posted) -> Response:
    async def act() -> str:
        number, now = typed(form, "number"), local_now()
        record = await visit.with_group(lambda group: group.imports.get(number))
        if not record or not (record.undone or record.can_undo(now)):
            raise HTTPException(409)
        await undo_import(visit.site.store, visit.group_id, number, now)
        if (upload := visit.site.uploads.get(visit.group_id)) and upload.state is State.DONE:
            upload.state = State.EXPIRED
        return f"{visit.base}/import?undone=1"

    return await once(visit.request, form, act)
