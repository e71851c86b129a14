"""Who may see what. A request reaches a group only through one of its two links, never by an id."""

import asyncio
import hmac
import secrets
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Annotated, TypeVar

from fastapi import Depends, HTTPException, Request

from bot.config import Settings
from bot.rates import RateLimit
from bot.web.search import search
from bot.web.uploads import Upload
from core.faq.entry import Entry
from core.group import Group
from core.loading import Models
from core.store.store import Store

SEARCHES_A_MINUTE = 60
MAX_QUERY_LENGTH = 500

Result = TypeVar("Result")


@dataclass
class Site:
    settings: Settings
    store: Store
    models: Models
    # The latest of each group.
    uploads: dict[str, Upload] = field(default_factory=dict)
    # Where each of the latest forms led, by its digest.
    sent: dict[str, asyncio.Future[str]] = field(default_factory=dict)
    searches: RateLimit = field(default_factory=lambda: RateLimit(SEARCHES_A_MINUTE, 60))
    form_key: bytes = field(default_factory=secrets.token_bytes)


@dataclass(frozen=True)
class Visit:
    request: Request
    site: Site
    group_id: str
    # The link's path.
    base: str

    async def with_group(self, use: Callable[[Group], Result]) -> Result:
        return await self.site.store.update(self.group_id, use)

    async def entries(self, query: str) -> list[Entry]:
        """What the query finds, or without one, all that are published."""
        if not query.strip():
            return await self.with_group(lambda group: group.faq.published())
        if len(query) > MAX_QUERY_LENGTH:
            raise HTTPException(413)
        if not self.site.searches.allows(client_of(self.request)):
            raise HTTPException(429)
        return await self.with_group(lambda group: search(group.faq, self.site.models.matcher, query))

    @property
    def form_token(self) -> str:
        """Only a page of ours can know it, so another site cannot post a form even if it has learned the link."""
        return hmac.digest(self.site.form_key, self.base.encode(), "sha256").hex()


def client_of(request: Request) -> str:
    return request.client.host if request.client else ""


async def _visit(request: Request, token: str, admin: bool) -> Visit:
    site: Site = request.app.state.site
    if not (group_id := await site.store.group_by_token(token, admin)):
        raise HTTPException(404)
    return Visit(request, site, group_id, f"/{'admin' if admin else 'faq'}/{token}")


async def _as_member(request: Request, token: str) -> Visit:
    return await _visit(request, token, admin=False)


async def as_admin(request: Request, token: str) -> Visit:
    return await _visit(request, token, admin=True)


Member = Annotated[Visit, Depends(_as_member)]
Admin = Annotated[Visit, Depends(as_admin)]
