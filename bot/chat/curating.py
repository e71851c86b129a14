"""/save, /fix and /drop."""

from dataclasses import replace

from bot.chat.answers import QUESTION_LENGTH
from bot.chat.request import Request
from bot.wording import shortened
from core.chat.message import MAX_TEXT_LENGTH
from core.faq.entry import Answer, Excerpt, Source, Wording
from core.group import Group
from core.learning import withdrawal
from core.learning.curation import Curator
from core.ranker import Ranker
from core.windows.window import Window


def save(request: Request, ranker: Ranker) -> str:
    group, answer = request.group, request.quoted()
    if not (answer and answer.text) or len(request.argument) > MAX_TEXT_LENGTH:
        return request.say("save_how")
    curator, entry_id = Curator(group, request.message.time), ""
    _set_apart_from_its_question(group, answer)
    if request.argument:
        question = Wording((_typed(request),))
    elif (entry := request.entry()) and not any(answer in wording.parts for wording in entry.wordings):
        question, entry_id = entry.wordings[0], entry.id
    elif window := _window_answered_by(request, answer, ranker):
        question, entry_id = Wording(tuple(map(Excerpt.of, window.parts))), group.askings[window.head.id].entry
    elif (turn := group.turn(answer.id)) and (asked := group.turn(turn.message.reply_to)) and asked.text:
        question = Wording((Excerpt.of(asked),))
    else:
        return request.say("save_how")
    curator.add(question, Answer((answer,), question.parts[-1].id), entry_id)
    return _naming(request, "saved", question.text)


def fix(request: Request) -> str:
    group = request.group
    if not 0 < len(request.argument) <= MAX_TEXT_LENGTH:
        return request.say("fix_how")
    curator, answer = Curator(group, request.message.time), _typed(request)
    if entry := request.entry():
        curator.edit(entry.id, answer)
        return _naming(request, "fixed", entry.question)
    if (asking := group.asking_with(request.message.reply_to)) and (window := group.window(asking)):
        question = Wording(tuple(map(Excerpt.of, window.parts)))
        curator.add(question, Answer((answer,), asking.id, Source.ADMIN), asking.entry)
        return _naming(request, "saved", question.text)
    return request.say("fix_how")


def drop(request: Request) -> str:
    """The dropped words leave the open windows too, or the entry would be learned again."""
    group, entry, quoted = request.group, request.entry(), request.quoted()
    if entry:
        Curator(group, request.message.time).delete(entry.id)
        for turn in group.turns_of([said.id for said in entry.shown_messages]):
            group.replace_turn(withdrawal.blank_turn(turn.message))
        return _naming(request, "dropped", entry.question)
    if quoted:
        withdrawal.erase(group, lambda said: said.id == quoted.id)
        return request.say("dropped_message")
    return request.say("drop_how")


def _set_apart_from_its_question(group: Group, answer: Excerpt) -> None:
    """Someone who answers themselves at once looks as if they were going on with the question."""
    asking = group.asking_with(answer.id)
    if asking and asking.id in asking.parts[:-1] and answer.id == asking.parts[-1]:
        group.put_asking(replace(asking, parts=asking.parts[:-1], candidates=(answer.id, *asking.candidates)))


def _window_answered_by(request: Request, answer: Excerpt, ranker: Ranker) -> Window | None:
    """The question that it quotes, or else the open one that it answers best."""
    group, turn = request.group, request.group.turn(answer.id)
    if turn and turn.message.reply_to:
        asking = group.asking_with(turn.message.reply_to)
        return group.window(asking) if asking else None
    windows = [group.window(asking) for asking in reversed(group.open_askings()) if answer.id in asking.candidates]
    return max(filter(None, windows), key=lambda window: dict(ranker.rank(window).ranking)[answer.id], default=None)


def _typed(request: Request) -> Excerpt:
    message = request.message
    return Excerpt(request.argument, message.time, "", message.member, message.sender, from_admin=True)


def _naming(request: Request, key: str, question: str) -> str:
    return request.say(key, question=shortened(question, QUESTION_LENGTH))
