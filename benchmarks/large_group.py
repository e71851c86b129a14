"""A stored group of any size, made without running the encoder over it.

Its texts are the training families' wordings, joined in pairs. Only the entries that the benchmark asks about have
real vectors. The rest are random, which costs the same to load and search, but says nothing about quality.
"""

import asyncio
import random
from collections.abc import Iterator
from dataclasses import replace
from datetime import timedelta
from pathlib import Path

import numpy as np

from benchmarks.speed import WRITTEN
from bot.clock import local_now
from core.faq.entry import Answer, Entry, Excerpt, Hold, Proposal, Wording
from core.faq.faq import embedded_texts
from core.group import Group, Profile
from core.loading import ModelSettings, load_models
from core.matcher import Embedding
from core.matcher.terms import terms
from core.store.store import open_store
from core.training.corpus import rows_matching

GROUP, READ_TOKEN, ADMIN_TOKEN = "big", "read", "admin"
QUESTION, ANSWER = "物业办公室几点上班？", "物业早上八点半上班，下午五点半下班"
MEMBERS = 500


def build(database: Path, size: int) -> None:
    matcher, vectors = load_models(ModelSettings()).matcher, np.random.default_rng(1)
    width = len(matcher.embed(QUESTION).vector)

    def made_up(text: str) -> Embedding:
        return Embedding(text, (vectors.normal(size=width) / width**0.5).astype(np.float16), " ".join(terms(text)))

    def fill(group: Group) -> None:
        group.profile = Profile("Big", "telegram", True, True, read_token=READ_TOKEN, admin_token=ADMIN_TOKEN)
        group.faq.embedded_by = matcher.version
        for entry in map(group.faq.put, _entries(size)):
            embed = matcher.embed if entry.question == QUESTION else made_up
            group.faq.embeddings[entry.id] = {text: embed(text) for text in embedded_texts(entry)}

    async def store() -> None:
        async with open_store(database, durable=False) as opened:
            await opened.update(GROUP, fill, create=True)

    asyncio.run(store())


def _entries(size: int) -> Iterator[Entry]:
    """Each has two wordings. Of ten, one waits for review and one is unanswered."""
    families = [family for family in rows_matching(WRITTEN, "families-*.jsonl") if family.get("answer")]
    rng, now = random.Random(1), local_now()
    for number in range(size):
        family, time = rng.choice(families), now - timedelta(days=200 * rng.random())
        opening = rng.choice(families)["wordings"][0][:8]
        texts = [f"{opening} {number} {text}" for text in family["wordings"][:2]] + [family["answer"]]
        if number == 0:
            texts, time = [QUESTION, ANSWER], now - timedelta(days=1)
        members = [str(rng.randrange(MEMBERS) + 1 if number else 0) for _ in texts]
        *asked, given = (
            Excerpt(text, time, f"{number}-{place}", member, f"member {member}")
            for place, (text, member) in enumerate(zip(texts, members, strict=True))
        )
        entry, answer = Entry("", tuple(Wording((one,)) for one in asked), time), Answer((given,), asked[0].id)
        if number % 10 == 8:
            entry = replace(entry, proposal=Proposal(answer, Hold.UNSURE))
        yield entry if number % 10 >= 8 else replace(entry, answer=answer, confirmed=time)
