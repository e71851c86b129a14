"""`groupfaq demo`."""

import asyncio
import itertools
import sys
from dataclasses import replace
from datetime import datetime, timedelta
from pathlib import Path

from adapters.history import open_history
from bot.chat.commands import Commands
from bot.cli.options import Config
from bot.cli.replay import scratch_store
from bot.cli.report import show_faq, show_outcome
from bot.cli.terminal import ready_models, show
from bot.clock import local_now
from bot.config import load_settings
from bot.service.batch import take_batch
from core.chat.message import Message
from core.chat.text import language_of
from core.group import Group, Mode
from core.loading import Models
from core.outcomes import Answered, Outcome, Silent
from core.pipeline import Rules
from core.replaying import take_log
from core.replies.speaking import WAIT

CHAT = Path(__file__).with_name("demo.jsonl")
# Each group's chat ends with two repeats, one in far other words, and a question that only looks like a repeat.
_LATER_QUESTIONS = 4
_GROUPS = {"zh": "residents", "en": "course"}
# Between typed lines: past the cool-down, so that one question can be tried twice.
_PAUSE = timedelta(minutes=11)


def demo(config: Config = None) -> None:
    """Run a bundled chat through the bot, show its FAQ, and let you chat with it."""
    models = ready_models(load_settings(config))
    messages = [event for event in open_history(CHAT).events() if isinstance(event, Message)]
    groups, outcomes = asyncio.run(_replay(models, messages))
    clocks = {message.group: message.time for message in messages}
    for group in groups.values():
        show_faq(group)
        show("\nTwo days later:\n", "bold green")
        later = [message.id for message in messages if message.group == group.id][-_LATER_QUESTIONS:]
        decisions = {_asking(o): o for o in outcomes if isinstance(o, Answered | Silent) and o.group == group.id}
        for decision in filter(None, map(decisions.get, later)):
            if isinstance(decision, Answered):
                show_outcome(decision, explain=False)
            else:
                show(f"{group.id} #{decision.asking} the bot keeps quiet at “{decision.question}”", "bold yellow")
                show(decision.reason, "dim", 4)
    if sys.stdin.isatty() and sys.stdout.isatty():
        _chat(Commands(models, Mode.AUTO, ""), groups, clocks)


def _asking(decision: Answered | Silent) -> str:
    return decision.reply.asking if isinstance(decision, Answered) else decision.asking


async def _replay(models: Models, messages: list[Message]) -> tuple[dict[str, Group], list[Outcome]]:
    async with scratch_store() as store:
        steps = [step async for step in take_log(store, models, Rules(), messages, local_now())]
        groups = {id_: await store.update(id_, _joined) for id_ in _GROUPS.values()}
    return groups, [outcome for step in steps for outcome in step.outcomes]


def _joined(group: Group) -> Group:
    group.profile = replace(group.profile, present=True)
    return group


def _chat(commands: Commands, groups: dict[str, Group], clocks: dict[str, datetime]) -> None:
    show("\nAsk in Chinese or English, or try /faq words. An empty line ends the demo.", "bold green")
    for number in itertools.count(1):
        try:
            text = input("you> ").strip()
        except EOFError:
            return
        if not text:
            return
        group = groups[_GROUPS[language_of(text)]]
        clocks[group.id] = now = clocks[group.id] + _PAUSE
        message = Message(group=group.id, id=f"you-{number}", time=now, sender="you", text=text)
        deliveries = take_batch(commands, Rules(), [message], now + WAIT + Rules.hint_after, True, group).deliveries
        for delivery in deliveries:
            show(delivery.message.text, "cyan", 4)
        if not deliveries:
            show("(the bot keeps quiet)", "dim", 4)
