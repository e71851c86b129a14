"""A picture stays while something names it, and then leaves every byte of the data folder."""

import random
from dataclasses import replace
from datetime import timedelta
from functools import partial

from bot.clock import local_now
from core.erasing import complete_erasures, delete_group
from core.faq.entry import Excerpt
from core.learning.curation import Curator
from core.learning.withdrawal import erase, forget
from core.store.backup import back_up, backups_folder, erase_dropped_pictures, keep_daily_backup
from core.store.moving import move_group
from core.store.pictures import Pictures
from tests import data_dir
from tests.entries import put, shown


def picture(source):
    """Any 40 bytes of it tell which it is."""
    return b"\xff\xd8\xff" + f"<pixels of {source}>".encode() * random.Random(source).choice([1, 30, 300, 3000])


def files_with(store, source):
    return data_dir.files_with(store.database.path.parent, f"<pixels of {source}>")


async def hold(store, source, member="id-老李", group_id="g"):
    answer = shown(source, member)

    def publish(group):
        return group.faq.put(replace(put(group, f"Where is {source}?"), answer=answer)).id

    entry_id = await store.update(group_id, publish, create=True)
    await Pictures(store.database).add(group_id, answer.media[0], picture(source))
    return entry_id


async def held(store, group_id="g"):
    return set(await Pictures(store.database).ids(group_id))


def back_up_twice(store):
    keep_daily_backup(store.database.path, local_now().date())
    back_up(store.database.path, backups_folder(store.database.path) / "manual-1.db")


async def tidy(store):
    """As the running bot does."""
    await complete_erasures(store)
    await erase_dropped_pictures(store.database)
    assert await store.database.empty_log()


def recall(source, group):
    erase(group, lambda excerpt: excerpt.id == shown(source).parts[0].id)


async def test_recalls_and_forgetting_leave_no_byte_and_touch_no_other_picture(store):
    sources = [f"qq:{number}" for number in range(60)]
    for number, source in enumerate(sources):
        await hold(store, source, member=f"id-{number % 5}")
    back_up_twice(store)
    await store.update("g", lambda group: forget(group, "id-0", "nobody"))
    await tidy(store)
    for source in sources[1::3]:
        await store.update("g", partial(recall, source))
    await tidy(store)
    gone = {*sources[::5], *sources[1::3]}
    assert {source: len(files_with(store, source)) for source in sources} == {s: 3 * (s not in gone) for s in sources}
    assert await held(store) == set(sources) - gone


async def test_a_deleted_entrys_picture_stays_as_long_as_the_undo(store):
    entry_id, now = await hold(store, "qq:1"), local_now()
    back_up_twice(store)
    undo_id = await store.update("g", lambda group: Curator(group, now).delete(entry_id))
    await store.update("g", lambda group: Curator(group, now).undo(undo_id))
    await store.update("g", lambda group: Curator(group, now).delete(entry_id))
    await tidy(store)
    keep_daily_backup(store.database.path, tomorrow := now.date() + timedelta(days=1))
    assert len(files := files_with(store, "qq:1")) == 3
    assert f"daily-{tomorrow}.db" not in files
    await store.sweep(now + timedelta(days=8))
    await tidy(store)
    assert not files_with(store, "qq:1")


async def test_a_deleted_group_takes_its_pictures_but_not_another_groups_copy(store):
    for source, group_id in (("qq:1", "g"), ("qq:2", "g"), ("qq:2", "other")):
        await hold(store, source, group_id=group_id)
    back_up_twice(store)
    await delete_group(store, "g")
    assert not files_with(store, "qq:1")
    await tidy(store)
    assert len(files_with(store, "qq:2")) == 3


async def test_a_picture_that_arrives_after_its_recall_is_not_kept(store):
    await hold(store, "qq:1")
    await store.update("g", partial(recall, "qq:1"))
    await Pictures(store.database).add("g", shown("qq:1").media[0], picture("qq:1"))
    assert not await held(store)


async def test_a_full_group_takes_no_more_and_another_does(store, monkeypatch):
    monkeypatch.setattr("core.store.pictures.MAX_GROUP_PICTURE_BYTES", len(picture("qq:1")))
    for source, group_id in (("qq:1", "g"), ("qq:2", "g"), ("qq:1", "other")):
        await hold(store, source, group_id=group_id)
    assert (await held(store), await held(store, "other")) == ({"qq:1"}, {"qq:1"})


async def test_pictures_follow_a_group_to_its_new_id(store):
    await hold(store, "telegram:1")
    await move_group(store, "g", "new")
    assert (await held(store), await held(store, "new")) == (set(), {"telegram:1"})


async def test_an_edit_keeps_the_picture_with_its_placeholder_and_its_sender_can_still_erase_it(store):
    def edited(text, group):
        Curator(group, local_now()).edit(entry_id, Excerpt(text, local_now()))
        return group.faq.entries[entry_id].answer

    entry_id = await hold(store, "qq:1")
    answer = await store.update("g", partial(edited, "见 [图片] 的左下角"))
    assert (answer.text, answer.media) == ("见 [图片] 的左下角", shown("qq:1").media)
    assert not (await store.update("g", partial(edited, "在左下角"))).media
    await store.update("g", lambda group: forget(group, "id-老李", "老李"))
    assert not await held(store)
