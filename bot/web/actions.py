"""The buttons of the admin lists."""

from collections.abc import Callable, Mapping

from fastapi import APIRouter, HTTPException, Response
from starlette.datastructures import FormData

from bot.clock import local_now
from bot.web.forms import Posted, back_to, once, typed
from bot.web.site import Admin, Visit
from core.group import Group
from core.learning.curation import Curator
from core.learning.offers import set_apart

router = APIRouter(prefix="/admin/{token}", include_in_schema=False)


async def curate(visit: Visit, form: FormData, action: Callable[[Curator, Group], Mapping[str, object]]) -> Response:
    """`action` gives what the next page is to tell."""

    async def act() -> str:
        told = await visit.with_group(lambda group: action(Curator(group, group.local(local_now())), group))
        return back_to(visit, typed(form, "back"), **told)

    return await once(visit.request, form, act)


def decide(curator: Curator, form: FormData, entry_id: str) -> str:
    """Returns the id that undoes it."""
    curator.unchanged(entry_id, typed(form, "stamp"))
    if "pick" in form:
        return curator.approve(entry_id, typed(form, "pick"))
    if "into" in form:
        return curator.merge(entry_id, typed(form, "into"))
    simple: dict[str, Callable[[str], str]] = {
        "approve": curator.approve,
        "reject": curator.reject,
        "confirm": curator.confirm,
        "delete": curator.delete,
    }
    if (action := typed(form, "action")) not in simple:
        raise HTTPException(400)
    return simple[action](entry_id)


@router.post("/queue")
async def review_several(visit: Admin, form: Posted) -> Response:
    if (action := typed(form, "action")) not in ("approve", "reject"):
        raise HTTPException(400)
    stamps = dict(str(chosen).partition(" ")[::2] for chosen in form.getlist("entry"))

    def review(curator: Curator, _: Group) -> dict[str, object]:
        undo_id, left = curator.review(stamps, approve=action == "approve")
        return {"undo": undo_id, "left": left}

    return await curate(visit, form, review)


@router.post("/apart/{entry_id}")
async def another_question(visit: Admin, form: Posted, entry_id: str) -> Response:
    def decline(curator: Curator, group: Group) -> dict[str, str]:
        entry = curator.unchanged(entry_id, typed(form, "stamp"))
        return {"undo": set_apart(group, entry, group.local(local_now()))}

    return await curate(visit, form, decline)


@router.post("/undo")
async def undo(visit: Admin, form: Posted) -> Response:
    return await curate(visit, form, lambda curator, _: {"undone": 1, "left": curator.undo(typed(form, "undo"))})
