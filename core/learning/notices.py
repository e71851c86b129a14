"""What a notice or a pinned message teaches, and what it or a passing remark puts out of date."""

import re
from dataclasses import replace

from core.chat.turn import Turn
from core.faq.entry import Answer, Entry, Excerpt, Hold, Proposal, Source, Wording
from core.group import Group
from core.learning.publishing import hazard, is_unfit, published, say_the_same
from core.loading import Models
from core.recognizer.inputs import Trait
from core.recognizer.reader import Reader

_SENTENCE_END = re.compile(r"(?<=[。！!；])|\n|(?<=[a-z\d)]{2}\.)(?<!\b(?:no|mr|ms|dr|st)\.) (?=[A-Z])")
_HEADING = re.compile(
    r"^(?:【[^】]{1,12}】|\W{0,3}(?:\w{0,6}(?:通知|公告|提示)|notice|announcement)[^:：\n]{0,20}[:：])\s*", re.I
)
_BULLET = re.compile(r"^(?:\d\d?[.、)）](?!\d)|[-*•·]|[一二三四五六七八九十]、)\s*")
# In bytes of UTF-8, which weigh a Chinese character as three letters. A shorter sentence leans on the one before.
_STANDS_ALONE = 24
_MAX_PASSAGES = 30
# P(notice) under which a notice's sentence is only a greeting or a heading.
_STATES_NOTHING = 0.05


def heed_statement(group: Group, models: Models, turn: Turn) -> None:
    """For a turn that is no question."""
    reader, from_admin = models.reader, turn.message.from_admin
    is_notice = reader.has(Trait.NOTICE, turn.text)
    if is_notice and from_admin:
        take_notice(group, models, turn, by_admin=True)
    elif reader.probability(Trait.NOTICE, turn.text) >= reader.thresholds.plainly_notice:
        take_notice(group, models, turn, by_admin=False)
    elif is_notice or reader.has(Trait.CHANGE, turn.text):
        for passage in passages(reader, turn.text) or [turn.text]:
            _put_in_doubt(group, _outdated(group, models, passage, turn), turn, from_admin)


def take_notice(group: Group, models: Models, turn: Turn, by_admin: bool, earlier_text: str = "") -> None:
    """Each passage that is not in its `earlier_text` becomes an entry that is its own question."""
    faq, time = group.faq, turn.message.time
    for passage in (text for text in passages(models.reader, turn.text) if text not in earlier_text):
        excerpt = replace(Excerpt.of(turn), text=passage, media=(), from_admin=by_admin)
        passing, wording = models.reader.has(Trait.PASSING, passage), Wording((excerpt,))
        answer = Answer((excerpt,), turn.id, Source.NOTICE, vouched=by_admin, passing=passing)
        outdated, known = _outdated(group, models, passage, turn), faq.word_for_word(passage)
        _put_in_doubt(group, outdated, turn, by_admin)
        if not by_admin:
            if not (known or passing or is_unfit(models, passage)):
                hold = hazard(group, Wording((replace(excerpt, text=""),)), answer)
                faq.put(Entry("", (wording,), time, 0, proposal=Proposal(answer, hold or Hold.MEMBERS_NOTICE)))
        elif not (known and known.answer and known.answer.time > time):
            replaced = [entry for entry in outdated if not passing and _takes_over(models, entry, passage)]
            for entry in [known] if known else replaced or [Entry("", (wording,), time, 0)]:
                group.count(time, entries=not entry.answer)
                wordings = (wording, *entry.wordings[1:]) if entry.is_passage else entry.wordings
                faq.put(published(replace(entry, wordings=wordings), answer))


def taught_by(group: Group, message_id: str) -> list[Entry]:
    """The entries that are passages of this notice, published or in review."""
    answers = (
        (entry, entry.answer or (entry.proposal and entry.proposal.answer)) for entry in group.faq.entries.values()
    )
    return [
        entry for entry, answer in answers if answer and answer.source is Source.NOTICE and answer.asking == message_id
    ]


def retake_notice(group: Group, models: Models, turn: Turn, taught: list[Entry], earlier_text: str) -> None:
    """After an edit. Passages that are unchanged keep their entries."""
    stated, by_admin = passages(models.reader, turn.text), turn.message.from_admin
    for entry in taught:
        answer = entry.answer or (entry.proposal and entry.proposal.answer)
        if answer and answer.text in stated:
            continue
        if answer and answer.vouched and not by_admin:
            group.faq.put(replace(entry, questioned=turn.message.time))
        elif entry.is_passage:
            group.faq.remove(entry.id)
        else:
            group.faq.put(replace(entry, answer=None, proposal=None))
    take_notice(group, models, turn, by_admin, earlier_text)


def passages(reader: Reader, notice: str) -> list[str]:
    """Its sentences and list items that state something."""
    found: list[str] = []
    for line in _HEADING.sub("", notice).splitlines()[: 2 * _MAX_PASSAGES]:
        sentences = filter(None, map(str.strip, _SENTENCE_END.split(_BULLET.sub("", line.strip()))))
        for n, sentence in enumerate(sentences):
            if n and len(sentence.encode("utf-8")) < _STANDS_ALONE:
                found[-1] += f" {sentence}" if sentence.isascii() else sentence
            else:
                found.append(sentence)
    stating = (text for text in found[:_MAX_PASSAGES] if len(text.encode("utf-8")) >= _STANDS_ALONE // 2)
    return [text for text in stating if len(found) == 1 or _states_something(reader, text)]


def _states_something(reader: Reader, text: str) -> bool:
    return max(reader.probability(trait, text) for trait in (Trait.NOTICE, Trait.ANSWERS)) >= _STATES_NOTHING


def _outdated(group: Group, models: Models, remark: str, turn: Turn) -> list[Entry]:
    entries = (group.faq.entries[id_] for id_ in models.matcher.outdated_by(remark, group.faq.index(models.matcher)))
    return [
        entry
        for entry in entries
        if entry.answer and entry.confirmed and entry.confirmed < turn.message.time
        if entry.answer.asking != turn.id and not say_the_same(entry.answer.text, remark)
    ]


def _put_in_doubt(group: Group, entries: list[Entry], turn: Turn, by_admin: bool) -> None:
    """A member's word does not silence an admin's."""
    time = turn.message.time
    for entry in entries:
        stands = entry.answer and entry.answer.vouched and not by_admin
        group.faq.put(replace(entry, questioned=time) if stands else replace(entry, noticed=time))


def _takes_over(models: Models, entry: Entry, passage: str) -> bool:
    return entry.is_passage or models.matcher.serves(entry.question, "", passage) >= models.matcher.thresholds.sure
