"""What the ranker knows about a question and about each of its candidates, as named numbers."""

import functools
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from core.chat.text import HAN, word_list
from core.chat.turn import Turn
from core.recognizer.learned import vectors_of
from core.recognizer.network import Role
from core.recognizer.wording import PHRASES, phrases, plain, units
from core.windows.window import Window

Signals = dict[str, float]

_COMMON = frozenset(unit for line in word_list("core.ranker", "common-words.txt") for unit in line.split())
_STEM_LENGTH = 5
_LOOK_BACK = 10
_NO_ROLES = (0.0,) * len(Role)
_ABSENT = -1.0


@dataclass(frozen=True, slots=True)
class _Wording:
    length: int
    content: frozenset[str]
    has: frozenset[str]


@functools.lru_cache(maxsize=4096)
def _wording(text: str) -> _Wording:
    folded = plain(text)
    row = units(folded)
    content = frozenset(unit[:_STEM_LENGTH] for unit in row if unit[0].isalnum() and unit not in _COMMON)
    return _Wording(len(row), content, frozenset(name for name, on in zip(PHRASES, phrases(folded), strict=True) if on))


def _roles(turn: Turn) -> Sequence[float]:
    return turn.reading.cues or _NO_ROLES


def _answering(turn: Turn) -> float:
    return _roles(turn)[Role.FAQ_ANSWER] + _roles(turn)[Role.OTHER_ANSWER]


def _says(turn: Turn, *names: str) -> bool:
    return not _wording(turn.text).has.isdisjoint(names)


def _gap(earlier: Turn, later: Turn) -> float:
    return math.log1p(max((later.message.time - earlier.message.time).total_seconds(), 0))


def _shared(content: frozenset[str], turn: Turn) -> int:
    return len(content & _wording(turn.text).content)


def _is_put_to(turn: Turn, other: Turn) -> bool:
    """Whether `turn` quotes `other` or names its sender, with or without an "@"."""
    if turn.message.reply_to == other.id or other.member in turn.addressees:
        return True
    name = other.message.sender.casefold()
    return len(name) >= (2 if HAN.search(name) else 4) and name in turn.text.casefold()


def _is_directed(turn: Turn) -> bool:
    return bool(turn.addressees or turn.message.reply_to)


def _most(values: Iterable[float]) -> float:
    return max(values, default=_ABSENT)


def _first(flags: Iterable[bool]) -> float:
    return next((n for n, flag in enumerate(flags) if flag), 2 * _LOOK_BACK)


def question_signals(window: Window) -> Signals:
    head, parts, wording = window.head, window.parts, _wording(window.text)
    own = {part.id for part in parts}
    before = [turn for turn in window.before if turn.id not in own][::-1]
    near = before[:_LOOK_BACK]
    after = [turn for turn in window.candidates[:_LOOK_BACK] if turn.member != head.member]
    return {
        **{f"head_{role.name.lower()}": _roles(head)[role] for role in Role},
        **{f"asks_{name}": name in wording.has for name in PHRASES},
        "best_worth": max(part.reading.worth for part in parts),
        "parts": len(parts),
        "led_in": parts[0] is not head,
        "question_length": wording.length,
        "question_content": len(wording.content),
        "chinese": bool(HAN.search(window.text)),
        "question_directed": _is_directed(head),
        "question_names_someone": any(_is_put_to(head, turn) for turn in near if turn.member != head.member),
        "directed_share": sum(map(_is_directed, [*before, *after])) / (len(before) + len(after) + 5),
        "quiet_before": _gap(before[0], parts[0]) if before else 10,
        "asker_last_spoke": _first(turn.member == head.member for turn in near),
        "asker_turns": sum(turn.member == head.member for turn in before),
        "asker_asked_before": _most(turn.reading.worth for turn in before if turn.member == head.member),
        "asker_last_named": _first(turn.member != head.member and _is_put_to(turn, head) for turn in near),
        "previous_worth": before[0].reading.worth if before else _ABSENT,
        "previous_answering": _answering(before[0]) if before else _ABSENT,
        "previous_has_text": bool(before and before[0].text),
        "shared_with_before": _most(_shared(wording.content, turn) for turn in near[:4]),
        "previous_replies": bool(before and after) and after[0].member == before[0].member,
        "me_too_after": sum(_says(turn, "me_too") for turn in after[:4]),
        "faq_answer_after": _most(_roles(turn)[Role.FAQ_ANSWER] for turn in after[:3]),
        "other_answer_after": _most(_roles(turn)[Role.OTHER_ANSWER] for turn in after[:3]),
    }


class _Scene:
    """A window's turns in one row, with how well each answers each."""

    def __init__(self, window: Window) -> None:
        own = {part.id for part in window.parts}
        self.window, self.own, self.asker = window, own, window.head.member
        self.before = [turn for turn in window.before[-_LOOK_BACK:] if turn.id not in own]
        self.turns = [*self.before, *window.candidates]
        self.content = _wording(window.text).content
        vectors = np.stack([vectors_of(turn.reading) for turn in [*self.turns, *window.parts]])
        fits: NDArray[np.float64] = np.einsum("qd,ad->qa", vectors[:, 0], vectors[: len(self.turns), 1])
        weights = np.array([part.reading.question + 0.01 for part in window.parts])
        self.fit: list[float] = np.average(fits[len(self.turns) :], axis=0, weights=weights).tolist()
        self.fits: list[list[float]] = fits.tolist()
        self.to_asker = [turn.message.reply_to in own or _is_put_to(turn, window.head) for turn in self.turns]
        # How likely each turn is an answer meant for the asker, going by its words and its address alone.
        self.offer = [
            _answering(turn) * (turn.member != self.asker and (named or not _is_directed(turn)))
            for turn, named in zip(self.turns, self.to_asker, strict=True)
        ]

    def itself(self, at: int) -> Signals:
        turn, window = self.turns[at], self.window
        wording, shared = _wording(turn.text), _shared(self.content, turn)
        return {
            **{role.name.lower(): _roles(turn)[role] for role in Role},
            **{f"says_{name}": name in wording.has for name in PHRASES},
            "answering": _answering(turn),
            "offer": self.offer[at],
            "length": wording.length,
            "new_content": len(wording.content) - shared,
            "shared": shared,
            "shared_part": shared / (len(self.content) + 1),
            "fit": self.fit[at],
            "delay": _gap(window.parts[-1], turn),
            "by_asker": turn.member == self.asker,
            "by_addressee": _is_put_to(window.head, turn),
            "to_asker": self.to_asker[at],
            "quotes_question": turn.message.reply_to in self.own,
            "to_another": _is_directed(turn) and not self.to_asker[at],
        }

    def earlier(self, at: int) -> Signals:
        turn, start = self.turns[at], len(self.before)
        between = self.turns[start:at]
        previous = between[-1] if between else self.window.parts[-1]
        same = [n for n in range(start, at) if self.turns[n].member == turn.member]
        last_said = next((other for other in reversed(self.turns[:at]) if other.member == turn.member), None)
        return {
            "place": min(len(between), _LOOK_BACK),
            "place_among_others": sum(bool(other.text) and other.member != self.asker for other in between),
            "pause": _gap(previous, turn),
            "longest_pause": max(map(_gap, [self.window.parts[-1], *between], [*between, turn])),
            "offers_before": sum(self.offer[start:at]),
            "best_fit_before": _most(self.fit[n] for n in range(start, at) if self.offer[n] > 0.3),
            "follows_asker": previous.member == self.asker,
            "follows_self": previous.member == turn.member,
            "follows_question": previous.reading.question,
            "follows_answer": _answering(previous),
            "shared_with_previous": _shared(_wording(previous.text).content, turn),
            "asker_receipt_before": _most(_roles(t)[Role.RECEIPT] for t in between if t.member == self.asker),
            "asker_question_before": _most(t.reading.worth for t in between if t.member == self.asker),
            "asker_turns_before": sum(other.member == self.asker for other in between),
            "sender_offered": _most(self.offer[n] for n in same),
            "sender_asked": _most(self.turns[n].reading.question for n in same),
            "sender_named_asker": any(self.to_asker[n] for n in same),
            "sender_last_spoke": _first(other.member == turn.member for other in reversed(self.turns[:at])),
            "sender_busy": bool(last_said and last_said.addressees and self.asker not in last_said.addressees),
            "sender_was_named": _first(
                other.member not in (self.asker, turn.member) and _is_put_to(other, turn)
                for other in reversed(self.turns[:at])
            ),
            "sender_has_question": _most(t.reading.worth for t in self.turns[:at] if t.member == turn.member),
        }

    def rivals(self, at: int) -> Signals:
        """The other open questions that the candidate could be answering."""
        turn, start = self.turns[at], len(self.before)
        rivals = [n for n in range(at) if self.turns[n].reading.is_question and self.turns[n].member != turn.member]
        newer = [n for n in rivals if n >= start]
        older = [n for n in rivals if start - 4 <= n < start and _gap(self.turns[n], self.window.head) < 7]
        return {
            "newer_rivals": len(newer),
            "newer_rival_worth": _most(self.turns[n].reading.worth for n in newer),
            "newer_rival_distance": at - newer[-1] if newer else 2 * _LOOK_BACK,
            "newer_rival_served": sum(map(_answering, self.turns[newer[-1] + 1 : at])) if newer else _ABSENT,
            "older_rival_open": _most(
                self.turns[n].reading.worth - sum(map(_answering, self.turns[n + 1 : start])) for n in older
            ),
            "fit_over_newer": self.fit[at] - _most(self.fits[n][at] for n in newer),
            "fit_over_older": self.fit[at] - _most(self.fits[n][at] for n in older),
            "shared_over_rivals": _shared(self.content, turn)
            - max((_shared(_wording(self.turns[n].text).content, turn) for n in rivals), default=0),
            "to_rival": any(_is_put_to(turn, self.turns[n]) for n in rivals if self.turns[n].member != self.asker),
        }

    def later(self, at: int) -> Signals:
        turn = self.turns[at]
        places = range(at + 1, min(at + 1 + _LOOK_BACK, len(self.turns)))
        after = [self.turns[n] for n in places]
        back = next((n for n in places if self.turns[n].member == self.asker and self.turns[n].text), None)
        reaction = [self.turns[back]] if back is not None and turn.member != self.asker else []
        others = [other for other in after[:3] if other.member not in (self.asker, turn.member)]
        same = [n for n in places if self.turns[n].member == turn.member]
        content = _wording(turn.text).content - self.content
        return {
            "reaction_distance": back - at if back is not None else 2 * _LOOK_BACK,
            "offers_until_reaction": sum(self.offer[at + 1 : back]) if back is not None else _ABSENT,
            "reaction_receipt": _most(_roles(t)[Role.RECEIPT] for t in reaction),
            "reaction_question": _most(t.reading.question for t in reaction),
            "reaction_answering": _most(map(_answering, reaction)),
            "reaction_pleased": _most(_says(t, "thanks", "understood", "solved") for t in reaction),
            "reaction_failed": _most(_says(t, "failed") for t in reaction),
            "reaction_shared": _most(_shared(content, t) for t in reaction),
            "asker_names_sender": any(t.member == self.asker and _is_put_to(t, turn) for t in after),
            "another_names_sender": any(_is_put_to(other, turn) for other in others),
            "corrected": _most(_answering(other) * _says(other, "correction") for other in others),
            "echoed": _most(_answering(other) * _shared(content, other) for other in others),
            "retracted": any(_says(self.turns[n], "retraction") for n in same),
            "sender_offers_later": _most(self.offer[n] for n in same),
            "sender_names_asker_later": any(self.to_asker[n] for n in same),
            "next_offer": _most(self.offer[n] for n in places[:1]),
            "best_offer_later": _most(self.offer[n] for n in places[:4]),
            "best_fit_later": _most(self.fit[n] for n in places[:4] if self.offer[n] > 0.3),
        }


def candidate_signals(window: Window) -> list[Signals]:
    scene = _Scene(window)
    places = range(len(scene.before), len(scene.turns))
    return [scene.itself(at) | scene.earlier(at) | scene.rivals(at) | scene.later(at) for at in places]
