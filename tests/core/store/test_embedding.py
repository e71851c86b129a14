import pytest

from core.store.embedding import ENTRIES_A_COMMIT, embed_stored
from core.store.store import open_store
from tests.chat import HOURS, HOURS_ANSWER, HOURS_REWORDED
from tests.entries import put


async def test_new_weights_vectors_are_made_in_steps_that_a_restart_keeps(store, models, monkeypatch):
    matcher, embed, embedded = models.matcher, models.matcher.embed, []

    def from_before(group):
        put(group, HOURS, HOURS_ANSWER)
        for number in range(ENTRIES_A_COMMIT + 4):
            put(group, f"locker {number}?")
        group.faq.embedded_by = "older weights"
        group.faq.embeddings["1"] = {HOURS: embed("something else")}

    def stop(left):
        raise InterruptedError

    await store.update("g", from_before, create=True)
    monkeypatch.setattr(matcher, "embed", lambda text: embedded.append(text) or embed(text))
    with pytest.raises(InterruptedError):
        await embed_stored(store, matcher, "g", stop)
    async with open_store(store.database.path) as again:
        assert await again.update("g", lambda group: len(group.faq.embeddings)) == ENTRIES_A_COMMIT
        assert await again.groups_lacking_vectors(matcher.version) == ["g"]
        await embed_stored(again, matcher, "g")
        assert await again.groups_lacking_vectors(matcher.version) == []
        assert await again.groups_lacking_vectors("newer still") == ["g"]
    assert HOURS in embedded and len(embedded) == len(set(embedded)) == ENTRIES_A_COMMIT + 6
    found = await store.update("g", lambda group: group.faq.search(matcher, HOURS_REWORDED, 1))
    assert [entry.question for entry in found] == [HOURS]
