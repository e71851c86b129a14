"""A group's waiting events, turned into changes to the group and messages to send."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime

from adapters.base import Outgoing
from bot.chat.answers import reply_text
from bot.chat.commands import Commands
from bot.chat.request import Request
from bot.wording import say
from core.chat.events import ChatEvent
from core.chat.message import Media, Message
from core.chat.text import language_of
from core.chat.turn import Turn
from core.group import CHAT_LANES, Group
from core.group.listings import openings_of
from core.group.shared import is_shared
from core.learning.pictures import pictures_to_hold
from core.loading import Models
from core.opinions import Opinions
from core.outcomes import Answered, Outcome, Retracted
from core.pipeline import Pipeline, Rules
from core.replies.feedback import is_feedback
from core.replies.silence import is_helped
from core.windows.timers import due


@dataclass(frozen=True, slots=True)
class Delivery:
    message: Outgoing
    asked_at: datetime
    # The member whose command it answers; none for an unasked reply.
    commander: str = ""
    # The question that an unasked reply answers.
    asking: str = ""


@dataclass
class Effects:
    """To be carried out once the batch is committed, so that a crash never repeats them."""

    deliveries: list[Delivery] = field(default_factory=list)
    retractions: list[str] = field(default_factory=list)
    next_due: datetime | None = None
    pictures: list[Media] = field(default_factory=list)


def take_batch(
    commands: Commands,
    rules: Rules,
    events: Sequence[ChatEvent],
    now: datetime | None,
    last: bool,
    group: Group,
    opinions: Opinions | None = None,
) -> Effects:
    """Silence counts only after the `last` waiting batch, and up to `now`, which is None while a backlog is unread."""
    effects, pipeline = Effects(), Pipeline(group, commands.models, rules, opinions)
    for event in events:
        is_new = isinstance(event, Message) and event.id not in group.seen
        pipeline.take(event)
        _collect(pipeline.outcomes, group, effects)
        if is_new and isinstance(event, Message):
            effects.deliveries += _obey(commands, group, event)
    if last and not group.profile.present:
        pipeline.finish()
    elif last and now:
        pipeline.advance(now)
    _collect(pipeline.outcomes, group, effects)
    effects.deliveries = [one for one in effects.deliveries if _is_still_wanted(commands.models, group, one)]
    group.faq.refresh(commands.models.matcher)
    live = (asking for asking in group.open_askings() if asking.lane.startswith(CHAT_LANES))
    effects.next_due = min(map(due, live), default=None)
    effects.pictures = pictures_to_hold(group)
    return effects if group.profile.present else Effects()


def _obey(commands: Commands, group: Group, message: Message) -> list[Delivery]:
    if (turn := group.turn(message.id)) and _only_talks_back(commands.models, group, turn):
        return []
    request = Request.of(group, message)
    if not (request and (text := commands.answer(request))):
        return []
    outgoing = Outgoing(chat=group.id, text=text, topic=message.topic, reply_to=message.id)
    return [Delivery(outgoing, message.time, commander=message.member)]


def _only_talks_back(models: Models, group: Group, turn: Turn) -> bool:
    """QQ mentions whoever is quoted, so a remark on the bot's message is no search; nor is "wrong" or "thanks"."""
    quotes_the_bot = turn.message.reply_to and not group.turn(turn.message.reply_to)
    return is_feedback(turn.text) or bool(quotes_the_bot and not models.recognizer.recognize(turn, []).is_question)


def _is_still_wanted(models: Models, group: Group, delivery: Delivery) -> bool:
    """In a backlog, later events of the same batch may have helped the asker, or withdrawn what the bot would say."""
    if not (reply := group.replies.get(delivery.asking)):
        return True
    entry, asking = group.entry(reply.entry), group.askings.get(reply.asking)
    window = group.window(asking) if asking else None
    stands = entry and entry.answer and entry.answer.text in delivery.message.text
    if stands and window and not (reply.hint and is_helped(models, window)):
        return True
    del group.replies[reply.asking]
    group.count(reply.time, replies=-(not reply.hint), hints=-reply.hint)
    return False


def _collect(outcomes: list[Outcome], group: Group, effects: Effects) -> None:
    for outcome in outcomes:
        if isinstance(outcome, Retracted) and outcome.reply.message_id:
            effects.retractions.append(outcome.reply.message_id)
        elif isinstance(outcome, Answered) and outcome.reply.spoken:
            reply, text = outcome.reply, reply_text(outcome)
            # The very event that made the reply due may have recalled its question or its answer.
            entry, question = group.entry(reply.entry), group.turn(reply.asking)
            if entry and entry.answer and question and question.text:
                noted = group.replies[reply.asking]
                noted = replace(noted, openings=openings_of(text)) if is_shared(entry.id) else replace(noted, text=text)
                group.replies[reply.asking] = noted
                outgoing = Outgoing(chat=group.id, text=text, topic=reply.topic, reply_to=reply.asking)
                dismiss = say(language_of(reply.question), "reply.dismiss")
                outgoing = replace(outgoing, media=entry.answer.media, dismiss_label=dismiss)
                effects.deliveries.append(Delivery(outgoing, outcome.since, asking=reply.asking))
    outcomes.clear()
