"""The pictures that are held: any of the group's for its admins, and a published answer's for its members."""

from fastapi import APIRouter, HTTPException, Response

from bot.web.site import Admin, Member, Visit
from core.faq.pictures import image_type, picture_id
from core.group import Group
from core.store.pictures import Pictures

router = APIRouter(include_in_schema=False)


@router.get("/admin/{token}/pictures/{picture}")
async def any_picture(visit: Admin, picture: str) -> Response:
    return await _served(visit, picture)


@router.get("/faq/{token}/pictures/{picture}")
async def published_picture(visit: Member, picture: str, entry: str = "") -> Response:
    def is_published(group: Group) -> bool:
        found = group.faq.entries.get(entry)
        return bool(found and found.answer and picture in map(picture_id, found.answer.media))

    if not await visit.with_group(is_published):
        raise HTTPException(404)
    return await _served(visit, picture)


async def _served(visit: Visit, picture: str) -> Response:
    data = await Pictures(visit.site.store.database).read(visit.group_id, picture)
    if not (data and (media_type := image_type(data))):
        raise HTTPException(404)
    return Response(data, media_type=media_type, headers={"Cross-Origin-Resource-Policy": "same-origin"})
