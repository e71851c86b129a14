"""What the read link opens: no names, no surrounding chat, and one wording an entry."""

from datetime import date
from typing import Annotated

from fastapi import APIRouter, Query, Response
from pydantic import BaseModel

from bot.clock import local_now
from bot.web.pages import Paged, render
from bot.web.site import MAX_QUERY_LENGTH, Member
from core.faq.entry import Entry
from core.faq.freshness import staleness

router = APIRouter()


class PublicEntry(BaseModel):
    id: str
    question: str
    answer: str
    answered: date
    times_asked: int
    may_be_outdated: bool


def _public(entries: list[Entry]) -> list[PublicEntry]:
    now = local_now()
    return [
        PublicEntry(
            id=entry.id,
            question=entry.question,
            answer=entry.answer.text,
            answered=entry.answer.time.date(),
            times_asked=entry.times_asked,
            may_be_outdated=bool(staleness(entry, now)),
        )
        for entry in entries
        if entry.answer
    ]


@router.get("/faq/{token}", include_in_schema=False)
async def faq_page(visit: Member, q: str = "", page: int = 1) -> Response:
    paged = Paged(await visit.entries(q), page)
    name = await visit.with_group(lambda group: group.profile.name)
    return render(visit.request, "faq", name=name, query=q.strip(), paged=paged, entries=_public(list(paged.rows)))


@router.get("/api/{token}/entries", summary="The published entries, most asked first")
async def entries(
    visit: Member, offset: Annotated[int, Query(ge=0)] = 0, limit: Annotated[int, Query(ge=1, le=1000)] = 100
) -> list[PublicEntry]:
    """`token` is the last part of the group's read link."""
    return _public((await visit.entries(""))[offset : offset + limit])


@router.get("/api/{token}/search", summary="The entries closest in meaning, best first")
async def search(
    visit: Member, q: Annotated[str, Query(pattern=r"\S", max_length=MAX_QUERY_LENGTH)]
) -> list[PublicEntry]:
    return _public(await visit.entries(q))
