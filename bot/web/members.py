"""What the read link opens: no names, no surrounding chat, and one wording an entry."""

from collections.abc import Sequence
from datetime import date
from functools import partial
from typing import Annotated

from fastapi import APIRouter, Query, Response
from pydantic import BaseModel

from bot.clock import local_now
from bot.web.pages import Paged, render
from bot.web.site import MAX_QUERY_LENGTH, Member
from core.faq.entry import Entry
from core.faq.freshness import staleness
from core.group import Group
from core.store.pictures import Pictures

router = APIRouter()

_API_RESULTS = 10


class PublicEntry(BaseModel):
    id: str
    question: str
    answer: str
    answered: date
    times_asked: int
    may_be_outdated: bool
    # A passage of an admin's notice, which is both `question` and `answer`.
    notice: bool


def _public(entries: Sequence[Entry], group: Group) -> list[PublicEntry]:
    now = local_now()
    return [
        PublicEntry(
            id=entry.id,
            question=entry.question,
            answer=entry.answer.text,
            answered=group.local(entry.answer.time).date(),
            times_asked=entry.times_asked,
            may_be_outdated=bool(staleness(entry, now)),
            notice=entry.is_passage,
        )
        for entry in entries
        if entry.answer
    ]


def _title(group: Group) -> str:
    """A group known only from files goes by the name that it was imported under."""
    return group.profile.name or ("" if group.profile.platform else group.id)


@router.get("/faq/{token}", include_in_schema=False)
async def faq_page(visit: Member, q: str = "", page: int = 1) -> Response:
    paged = Paged(await visit.entries(q), page)
    name, shown = await visit.with_group(lambda group: (_title(group), _public(paged.rows, group)))
    held = await Pictures(visit.site.store.database).ids(visit.group_id)
    pictures = {"base": visit.base, "held_pictures": held, "answers": {entry.id: entry.answer for entry in paged.rows}}
    return render(visit.request, "faq", name=name, query=q.strip(), paged=paged, entries=shown, **pictures)


@router.get("/api/{token}/entries", summary="The published entries, most asked first")
async def entries(
    visit: Member, offset: Annotated[int, Query(ge=0)] = 0, limit: Annotated[int, Query(ge=1, le=1000)] = 100
) -> list[PublicEntry]:
    """`token` is the last part of the group's read link."""
    return await visit.with_group(partial(_public, (await visit.entries(""))[offset : offset + limit]))


@router.get("/api/{token}/search", summary="The entries that hold the words or are close in meaning, best first")
async def search(
    visit: Member, q: Annotated[str, Query(pattern=r"\S", max_length=MAX_QUERY_LENGTH)]
) -> list[PublicEntry]:
    return await visit.with_group(partial(_public, (await visit.entries(q))[:_API_RESULTS]))
