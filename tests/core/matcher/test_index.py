import random

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from core.matcher import Embedding
from core.matcher.index import Index, Indexed
from core.matcher.terms import terms


def embedding(text, seed):
    vector = np.random.default_rng(seed).normal(size=32)
    return Embedding(text, (vector / np.linalg.norm(vector)).astype(np.float16), " ".join(terms(text)))


def entry(number, text="question", wordings=1):
    every = tuple(embedding(f"{text} {n}", 100 * number + n) for n in range(wordings))
    return Indexed(str(number), every, "answer", every[0])


def index_of(entries):
    index = Index()
    for one in entries:
        index.put(one)
    return index


def found(index, query, limit=3):
    return [(hit.entry.id, hit.wording.text, hit.nearness) for hit in index.nearest(query, limit)]


def test_an_entry_is_found_once_under_its_nearest_wording():
    hits = index_of(entry(n, wordings=3) for n in range(4)).nearest(embedding("", 202), 10)
    assert len(hits) == 4
    assert next((hit.wording.text, round(hit.cosine, 1)) for hit in hits if hit.entry.id == "2") == ("question 2", 1)


def test_a_rare_word_decides_between_equal_vectors():
    texts = ["mount the disk", "mount the zpool", "mount the share"]
    index = index_of(Indexed(text, (embedding(text, 1),), "", embedding(text, 1)) for text in texts)
    assert found(index, embedding("zpool will not mount", 1))[0][0] == "mount the zpool"


@given(st.lists(st.tuples(st.integers(0, 9), st.integers(0, 3)), max_size=40), st.randoms(use_true_random=False))
def test_results_depend_on_what_is_in_it_and_not_on_how_it_got_there(steps, rng: random.Random):
    index, present = Index(), {}
    for number, wordings in steps:
        if wordings:
            present[number] = entry(number, f"word{number % 3}", wordings)
            index.put(present[number])
        else:
            present.pop(number, None)
            index.remove(str(number))
    query = embedding("word1", 5)
    assert len(index) == len(present)
    assert found(index, query) == found(index_of(rng.sample(list(present.values()), len(present))), query)
