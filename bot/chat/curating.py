"""/save, /fix and /drop."""

import re
from dataclasses import replace
from datetime import datetime

from bot.chat import lists
from bot.chat.answers import QUESTION_LENGTH
from bot.chat.request import Request
from bot.wording import say, shortened
from core.chat.mentions import CODE
from core.chat.message import MAX_TEXT_LENGTH
from core.faq.entry import Answer, Entry, Excerpt, Source, Wording
from core.group import Group
from core.group.listings import Listing
from core.group.reply import Reply
from core.group.shared import is_shared
from core.learning import withdrawal
from core.learning.curation import Curator
from core.learning.titles import wording_of
from core.loading import Models
from core.ranker import Ranker
from core.replies.feedback import reply_by_message
from core.windows.window import Window

# Chinese keyboards also give the character 丨. Two bars are an "or".
_CODE_OR_BAR = re.compile(rf"{CODE.pattern}|(?<!\|)[|｜丨](?!\|)", re.DOTALL)


def save(request: Request, models: Models) -> str:
    if len(request.argument) > MAX_TEXT_LENGTH:
        return request.say("save_how")
    quoted, pair = request.quoted(), _split_at_bar(request.argument)
    numbered, replied = lists.number_and_text(request.argument), lists.replied_to(request)
    if numbered and replied and replied.unanswered and numbered[1]:
        return _answer_item(request, replied, numbered[0], _typed(request, numbered[1]))
    if numbered and not numbered[1] and quoted and quoted.text:
        return _answer_item(request, lists.in_view(request, only_unanswered=True), numbered[0], quoted)
    if numbered and numbered[1] and (len(lists.only_numbers(pair[0])) == 1 if pair else not quoted):
        shown = None if request.message.reply_to else lists.in_view(request, only_unanswered=True)
        return _answer_item(request, shown, numbered[0], _typed(request, numbered[1]))
    if pair and numbered and not pair[0].endswith(("?", "？")) and lists.in_view(request, only_unanswered=True):
        return request.say("item_or_question", number=numbered[0])
    if pair:
        return _save_pair(request, *pair) if all(pair) else request.say("save_how")
    return _save_message(request, quoted, models) if quoted and quoted.text else request.say("save_how")


def _save_pair(request: Request, question: str, answer: str) -> str:
    known = request.group.faq.word_for_word(question)
    typed = Answer((_typed(request, answer),), source=Source.ADMIN)
    Curator(request.group, request.message.time).add(Wording((_typed(request, question),)), typed)
    return _naming(request, "fixed" if known and known.answer else "saved", question)


def _save_message(request: Request, answer: Excerpt, models: Models) -> str:
    group = request.group
    curator, entry_id = Curator(group, request.message.time), ""
    _set_apart_from_its_question(group, answer)
    if request.argument:
        question = Wording((_typed(request, request.argument),))
    elif (entry := request.entry()) and not any(answer in wording.parts for wording in entry.wordings):
        question, entry_id = entry.wordings[0], entry.id
    elif window := _window_answered_by(request, answer, models.ranker):
        question, entry_id = wording_of(models.reader, window.parts), group.askings[window.head.id].entry
    elif (turn := group.turn(answer.id)) and (asked := group.turn(turn.message.reply_to)) and asked.text:
        question = wording_of(models.reader, [asked])
    else:
        return request.say("save_how")
    curator.add(question, Answer((answer,), question.parts[-1].id), entry_id)
    return _naming(request, "saved", question.text)


def fix(request: Request, models: Models) -> str:
    group = request.group
    if not 0 < len(request.argument) <= MAX_TEXT_LENGTH:
        return request.say("fix_how")
    numbered, replied = lists.number_and_text(request.argument), lists.replied_to(request)
    if numbered and numbered[1] and (replied or not request.message.reply_to):
        return _answer_item(request, replied or lists.in_view(request), numbered[0], _typed(request, numbered[1]))
    if replied:
        return request.say("fix_how")
    curator, answer = Curator(group, request.message.time), _typed(request, request.argument)
    if entry := request.entry():
        curator.edit(entry.id, answer)
        return _naming(request, "fixed", entry.question)
    shared = _shared_reply(request)
    if (asking := group.asking_with(shared.asking if shared else request.message.reply_to)) and (
        window := group.window(asking)
    ):
        question = wording_of(models.reader, window.parts)
        curator.add(question, Answer((answer,), asking.id, Source.ADMIN), asking.entry)
        return _naming(request, "saved", question.text)
    if shared:
        return say(request.language, "reply.not_ours")
    return request.say("which_list" if numbered and numbered[1] else "fix_how")


def drop(request: Request) -> str:
    group, now, replied = request.group, request.message.time, lists.replied_to(request)
    if numbers := lists.only_numbers(request.argument):
        shown = replied if request.message.reply_to else lists.in_view(request)
        entries = [lists.entry_at(request, shown, number) for number in numbers]
        for one in entries:
            drop_entry(group, one, now)
        return "\n".join(_naming(request, "dropped", one.question) for one in entries)
    if replied:
        return request.say("drop_how")
    if _shared_reply(request):
        return say(request.language, "reply.not_ours")
    entry, quoted = request.entry(), request.quoted()
    if entry:
        drop_entry(group, entry, now)
        return _naming(request, "dropped", entry.question)
    if quoted:
        withdrawal.erase(group, lambda said: said.id == quoted.id)
        return request.say("dropped_message")
    return request.say("drop_how")


def drop_entry(group: Group, entry: Entry, now: datetime) -> str:
    """Its words leave the open windows too, or it would be learned again. Returns the id that undoes it."""
    for turn in group.turns_of([said.id for said in entry.shown_messages]):
        group.replace_turn(withdrawal.blank_turn(turn.message))
    return Curator(group, now).delete(entry.id)


def _shared_reply(request: Request) -> Reply | None:
    """The quoted reply, if it gave a shared entry."""
    reply = reply_by_message(request.group, request.message.reply_to)
    return reply if reply and is_shared(reply.entry) else None


def _answer_item(request: Request, shown: Listing | None, number: int, answer: Excerpt) -> str:
    entry = lists.entry_at(request, shown, number)
    assert shown
    curator = Curator(request.group, request.message.time)
    if answer.id:
        curator.add(entry.wordings[0], Answer((answer,)), entry.id)
    else:
        curator.edit(entry.id, answer)
    lists.note_own_change(request.group, shown, entry.id)
    return _naming(request, "fixed" if entry.answer else "saved", entry.question)


def _split_at_bar(text: str) -> tuple[str, str] | None:
    bar = next((found for found in _CODE_OR_BAR.finditer(text) if not found[1]), None)
    return (text[: bar.start()].strip(), text[bar.end() :].strip()) if bar else None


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


def _typed(request: Request, text: str) -> Excerpt:
    message = request.message
    return Excerpt(text, message.time, "", message.member, message.sender, from_admin=True)


def _naming(request: Request, key: str, question: str) -> str:
    return request.say(key, question=shortened(question, QUESTION_LENGTH))
