"""What every admin page has around it: the group's name, the tabs' counts, and word of the last action."""

import secrets
from urllib.parse import urlencode

from fastapi import Response

from bot.clock import local_now
from bot.web.pages import render
from bot.web.recent import Action
from bot.web.site import Visit
from core.faq.entry import Entry
from core.group import Group
from core.group.reply import Reply
from core.store.pictures import Pictures


async def admin_page(visit: Visit, template: str, status: int = 200, /, **values: object) -> Response:
    asked = visit.request.query_params

    def frame(group: Group) -> dict[str, object]:
        counts = {
            "review": len(group.faq.in_review()),
            "entries": len(group.faq.published()),
            "unanswered": len(without_answer(group)),
            "doubts": len(doubted(group)),
            "unspoken": len(unspoken(group)),
        }
        undo_id = asked.get("undo", "")
        action = Action.of(group, undo_id) if undo_id in group.undo else None
        return {"name": group.profile.name or group.id, "counts": counts, "action": action, "local": group.local}

    kept = urlencode({name: asked[name] for name in ("q", "page") if name in asked})
    common = {
        "base": visit.base,
        "form_token": visit.form_token,
        "once": secrets.token_urlsafe(12),
        "tab": template,
        "held_pictures": await Pictures(visit.site.store.database).ids(visit.group_id),
        "here": f"{visit.request.url.path.removeprefix(visit.base)}?{kept}",
    }
    return render(visit.request, template, status, **common | await visit.with_group(frame) | values)


def doubted(group: Group) -> list[Entry]:
    return group.faq.doubted(local_now())


def without_answer(group: Group) -> list[tuple[Entry, Entry | None]]:
    """First those that are offered as wordings, each with its published entry."""
    return [*group.faq.offered_wordings(), *((entry, None) for entry in group.faq.unanswered())]


def unspoken(group: Group) -> list[tuple[Reply, Entry | None]]:
    """What listen mode held back, newest first, each with its entry if that is still there."""
    held = sorted((r for r in group.replies.values() if r.question and not r.spoken), key=lambda r: r.time)
    return [(reply, group.entry(reply.entry)) for reply in reversed(held)]
