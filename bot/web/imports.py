"""The Import tab."""

import io

from fastapi import APIRouter, HTTPException, Response
from starlette.datastructures import UploadFile

from bot.web.forms import Posted, once, typed
from bot.web.frame import admin_page
from bot.web.site import Admin
from bot.web.uploads import Upload
from bot.wording import shortened
from core.ranker import Status

router = APIRouter(prefix="/admin/{token}", include_in_schema=False)

_NAME_LENGTH = 100


@router.get("/import")
async def import_page(visit: Admin) -> Response:
    return await admin_page(visit, "import", upload=visit.site.uploads.get(visit.group_id), Status=Status)


@router.post("/import")
async def start_import(visit: Admin, form: Posted) -> Response:
    async def act() -> str:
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
        return f"{visit.base}/import"

    return await once(visit.request, form, act)
