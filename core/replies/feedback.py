"""Members calling a reply wrong, or thanking for it."""

import re
from dataclasses import replace
from datetime import timedelta

from core.chat.events import ThumbedDown, ThumbedUp
from core.chat.text import fold
from core.chat.turn import Turn
from core.faq.entry import MAX_WORDINGS, Entry, Hold
from core.faq.literal import digest, literal
from core.faq.refusals import refusing
from core.group import Group
from core.group.reply import Reply
from core.group.shared import is_shared
from core.learning.publishing import may_be_shown, sent_to_review, with_wording
from core.learning.titles import wording_of
from core.loading import Models
from core.outcomes import Retracted
from core.replies import shared

_OBJECTORS_TO_RETRACT = 2
# How long after a reply a bare "wrong" or "thanks" can still mean it.
_STILL_MEANT = timedelta(minutes=10)

_WRONG = re.compile(
    r"(?:no[, ]+)?(?:这个?|答案|回答|机器人|你说的|答得|(?:that|this|it)(?:'s| is) )?"
    r"(?:不对|(?:答|说|搞)?错[了误的]|不是这个|答非所问|过时了"
    r"|wrong(?: answer)?|incorrect|not (?:right|correct|true|it)|outdated)"
    r"[啊呀吧哦哈的了]?(?:$|[^\w ]| [^a-z])|👎|\[弱\]"
)
_THANKS = re.compile(
    r"(?:(?:好的?|收到|明白了?|ok|okay|great|perfect|got it)\W{0,3})?"
    r"(?:谢谢你?|多谢|感谢|谢[了啦]|thanks?(?: you| a lot)?|thx|ty|cheers|👍|\[强\]|\[抱拳\])"
    r"(?:机器人| bot|[啦啊哈了])?\W*"
)


def reply_by_message(group: Group, message_id: str | None) -> Reply | None:
    return next((reply for reply in group.replies.values() if message_id and reply.message_id == message_id), None)


def is_feedback(text: str) -> bool:
    return bool(_WRONG.match(fold(text)) or _THANKS.fullmatch(fold(text)))


def take_feedback(group: Group, models: Models, turn: Turn, lane: str) -> list[Retracted]:
    """Call before the turn is added to its lane."""
    if not is_feedback(turn.text) or not (reply := _reply_meant(group, turn, lane)):
        return []
    if _WRONG.match(fold(turn.text)):
        return _object_to(group, models, reply, turn.member, turn.message.from_admin, dismissing=reply.hint)
    _thank(group, models, reply, turn.member, turn.message.from_admin)
    return []


def take_reaction(group: Group, models: Models, event: ThumbedDown | ThumbedUp) -> list[Retracted]:
    if not (reply := reply_by_message(group, event.message_id)):
        return []
    if isinstance(event, ThumbedDown):
        return _object_to(group, models, reply, event.member, event.from_admin, dismissing=True)
    _thank(group, models, reply, event.member, event.from_admin)
    return []


def _object_to(
    group: Group, models: Models, reply: Reply, member: str, from_admin: bool, dismissing: bool
) -> list[Retracted]:
    """Bars the match. A hint was only a maybe, so calling it wrong says nothing against its entry."""
    objector, entry = digest(member), group.entry(reply.entry)
    retract = from_admin or (dismissing and member == reply.asker)
    if entry and is_shared(entry.id):
        held = shared.note_objection(group, models.matcher, entry, reply.question, "" if reply.hint else objector)
        if not reply.hint and (from_admin or _is_outvoted(entry, held.objectors)):
            shared.dispute(group, entry)
            retract = True
    elif entry and entry.answer and entry.answer.time <= reply.time:
        # A member cannot silence an admin's answer to its own question; the entry goes on the admins' list instead.
        stands = entry.answer.vouched and not from_admin and _is_its_question(entry, reply.question)
        entry = refusing(entry, models.matcher, reply.question) if reply.question and not stands else entry
        if (asking := group.askings.get(reply.asking)) and asking.open and not (asking.answer or stands):
            group.put_asking(replace(asking, entry="", not_entry=entry.id))
        if (twin := _unanswered_twin(group, reply)) and twin.like == entry.id:
            group.faq.put(replace(twin, like=""))
        if not reply.hint:
            entry = replace(entry, objectors=tuple(dict.fromkeys((*entry.objectors, objector))))
            outvoted = _is_outvoted(entry, entry.objectors)
            entry = sent_to_review(entry, Hold.DISPUTED) if from_admin or outvoted else entry
            retract |= outvoted
        group.faq.put(entry)
    objectors = tuple(dict.fromkeys((*reply.objectors, objector)))
    group.replies[reply.asking] = replace(reply, objectors=objectors, retracted=retract or reply.retracted)
    return [Retracted(group.id, reply)] if retract and not reply.retracted else []


def _is_its_question(entry: Entry, question: str) -> bool:
    return literal(question) in (literal(entry.question), literal(entry.wordings[0].text))


def _is_outvoted(entry: Entry, objectors: tuple[str, ...]) -> bool:
    return len(objectors) >= _OBJECTORS_TO_RETRACT and not (entry.answer and entry.answer.vouched)


def _thank(group: Group, models: Models, reply: Reply, member: str, from_admin: bool) -> None:
    entry = group.entry(reply.entry)
    if not (entry and entry.confirmed) or reply.objectors or reply.thanked:
        return
    if reply.hint and not (from_admin or member == reply.asker):
        return
    group.replies[reply.asking] = replace(reply, thanked=True)
    if is_shared(entry.id):
        return
    if reply.hint:
        entry = _with_hinted_wording(group, models, entry, reply)
    # Confirms the moment of the reply: late thanks must not outlast a notice that has come since.
    group.faq.put(replace(entry, confirmed=max(entry.confirmed or reply.time, reply.time)))


def _with_hinted_wording(group: Group, models: Models, entry: Entry, reply: Reply) -> Entry:
    asking = group.askings.get(reply.asking)
    window = group.window(asking) if asking and asking.open else None
    if twin := _unanswered_twin(group, reply):
        group.faq.remove(twin.id)
    if asking and window and not asking.answer:
        group.put_asking(replace(asking, entry=entry.id))
    wording = wording_of(models.reader, window.parts) if window else twin.wordings[0] if twin else None
    if wording and may_be_shown(models, wording):
        # A wording that members have vouched for goes before one that was only matched.
        entry = with_wording(replace(entry, wordings=entry.wordings[: max(1, MAX_WORDINGS - 1)]), wording)
    return replace(entry, times_asked=entry.times_asked + 1, last_asked=max(entry.last_asked, reply.time))


def _unanswered_twin(group: Group, reply: Reply) -> Entry | None:
    """The hinted question, if its window has closed and it has been listed by itself."""
    twin = group.faq.word_for_word(reply.question)
    return twin if twin and not (twin.last_published or twin.proposal) else None


def _reply_meant(group: Group, turn: Turn, lane: str) -> Reply | None:
    """The reply that it quotes, or the last one, if only its asker and its objectors have spoken since."""
    message = turn.message
    if message.reply_to or turn.addressees:
        return reply_by_message(group, message.reply_to)
    in_lane = (reply for reply in group.replies.values() if reply.lane == lane and reply.spoken)
    reply = max(in_lane, key=lambda reply: reply.time, default=None)
    if not reply or message.time - reply.time > _STILL_MEANT:
        return None
    since = [group.turns[id_].turn for id_ in group.recent[lane] if group.turns[id_].position > reply.after]
    if message.to_bot or all(other.member == reply.asker or digest(other.member) in reply.objectors for other in since):
        return reply
    return None
