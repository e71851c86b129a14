"""Members calling a reply wrong, or thanking for it."""

import re
from dataclasses import replace
from datetime import datetime, timedelta

from core.chat.text import fold
from core.chat.turn import Turn
from core.faq.entry import Hold
from core.faq.literal import digest, literal
from core.group import Group
from core.group.reply import Reply
from core.learning.withdrawal import sent_to_review
from core.outcomes import Retracted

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


def take_feedback(group: Group, turn: Turn, lane: str) -> list[Retracted]:
    """Call before the turn is added to its lane."""
    if not is_feedback(turn.text) or not (reply := _reply_meant(group, turn, lane)):
        return []
    if _WRONG.match(fold(turn.text)):
        return object_to(group, reply, turn.member, turn.message.from_admin)
    _thank(group, reply, turn.message.time)
    return []


def object_to(group: Group, reply: Reply, member: str, from_admin: bool) -> list[Retracted]:
    entry, objector = group.faq.entries.get(reply.entry), digest(member)
    if not (entry and entry.answer) or entry.answer.time > reply.time:
        return []
    question = literal(reply.question)
    others = (wording for wording in entry.wordings[1:] if literal(wording.text) != question)
    entry = replace(
        entry,
        wordings=(entry.wordings[0], *others),
        refused=tuple(dict.fromkeys((*entry.refused, digest(question)))),
        objectors=tuple(dict.fromkeys((*entry.objectors, objector))),
    )
    if (asking := group.askings.get(reply.asking)) and asking.open:
        group.put_asking(replace(asking, entry="", not_entry=entry.id))
    vouched = entry.answer and entry.answer.vouched
    retract = from_admin or (len(entry.objectors) >= _OBJECTORS_TO_RETRACT and not vouched)
    group.faq.put(sent_to_review(entry, Hold.DISPUTED) if retract else entry)
    group.replies[reply.asking] = replace(reply, objectors=(*reply.objectors, objector), retracted=retract)
    return [Retracted(group.id, reply)] if retract else []


def _thank(group: Group, reply: Reply, time: datetime) -> None:
    entry = group.faq.entries.get(reply.entry)
    # Confirms the moment of the reply: late thanks must not outlast a day or a notice that has come since.
    if entry and entry.confirmed and not reply.objectors:
        group.faq.put(replace(entry, confirmed=max(entry.confirmed, min(time, reply.time))))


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
