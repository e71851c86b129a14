"""Starting and ending the sharing of one group's FAQ with another."""

from collections.abc import Mapping
from dataclasses import replace

from core.errors import UserError
from core.group import Group, Profile
from core.store.store import Store


def sources_of(profile: Profile, profiles: Mapping[str, Profile]) -> list[str]:
    """The groups that share with this one, by the ids that they have now."""
    return [profiles[id_].moved_to or id_ for id_ in profile.shared_from if id_ in profiles]


async def set_sharing(store: Store, source_id: str, target_id: str, on: bool) -> bool:
    """Returns whether that changed anything."""
    if source_id == target_id:
        raise UserError("A group cannot share with itself. Name two groups.")
    profiles = await store.profiles()

    def change(group: Group) -> bool:
        old = sources_of(group.profile, profiles)
        new = (*(id_ for id_ in old if id_ != source_id), *([source_id] if on else []))
        group.profile = replace(group.profile, shared_from=new, objections=group.profile.objections if new else {})
        return on != (source_id in old)

    return await store.update(target_id, change)


async def stop_sharing(store: Store, source_id: str) -> None:
    """With every group, so that a new FAQ under the same id is not shared unasked."""
    profiles = await store.profiles()
    for target_id, profile in profiles.items():
        if source_id in sources_of(profile, profiles):
            await set_sharing(store, source_id, target_id, on=False)
