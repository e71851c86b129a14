"""A group going on under a new id, as when Telegram makes it a supergroup."""

from dataclasses import replace

from core.faq.entry import Entry
from core.group import Group
from core.store import pictures
from core.store.store import Store


async def move_group(store: Store, old_id: str, new_id: str) -> None:
    """Its windows must be closed first. Each step can be done again, so a crash between them loses nothing."""
    old = await store.update(old_id, lambda group: group)
    if not old.profile.moved_to:
        await store.update(new_id, lambda new: _adopt(new, old), create=True, also=[pictures.moved(old_id, new_id)])
        await store.update(old_id, lambda group: _retire(group, new_id))
    await store.clear(old_id)


def _adopt(new: Group, old: Group) -> None:
    if new.profile.former_id == old.id:
        return
    for entry in old.faq.entries.values():
        new.faq.put(_renamed(entry, f"{old.id}/"))
    new.members.update(old.members)
    new.erased_pairs.update(old.erased_pairs)
    new.erasures.update(old.erasures)
    new.weeks.update({**old.weeks, **new.weeks})
    new.profile = replace(old.profile, former_id=old.id, listings=())


def _retire(group: Group, new_id: str) -> None:
    group.profile = replace(group.profile, moved_to=new_id, present=False, read_token="", admin_token="")


def _renamed(entry: Entry, prefix: str) -> Entry:
    """Message ids start again in the new group, where an edit of its message 7 must not reach the old 7."""
    titles = [wording.title for wording in entry.wordings]
    entry = entry.map_excerpts(lambda excerpt: replace(excerpt, id=excerpt.id and prefix + excerpt.id))
    wordings = tuple(replace(wording, title=title) for wording, title in zip(entry.wordings, titles, strict=True))
    if proposal := entry.proposal:
        proposal = replace(proposal, ranking=tuple(prefix + id_ for id_ in proposal.ranking))
    return replace(entry, id="", wordings=wordings, proposal=proposal)
