"""What is known about a pair of wordings, as numbers. Training and serving share it."""

from core.matcher import Key
from core.matcher.conflicts import negated, numbers
from core.matcher.lexicon import terms
from core.matcher.wording import plain

Evidence = dict[str, float]


def evidence(question: Key, stored: Key) -> Evidence:
    """Everything but the verifier's logit, which costs far more."""
    asked, kept = terms(question.words), terms(stored.words)
    first, second = plain(question.text), plain(stored.text)
    return {
        "cosine": float((question.vector.astype(float) * stored.vector).sum()),
        "shared": len(asked & kept) / max(1, len(asked | kept)),
        "one_negated": float(negated(first) != negated(second)),
        "other_numbers": float(set(numbers(first)) != set(numbers(second))),
    }
