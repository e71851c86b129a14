"""A data folder as commands, imports and the bot use it."""

from dataclasses import replace

from adapters.history import open_history
from bot.chat.commands import Commands
from bot.importing import import_history, survey
from bot.service.batch import take_batch
from core.group import Mode
from core.pipeline import Rules
from tests.adapters.history.files import as_lines, write


def files_with(folder, word):
    """Every byte counts, whatever SQLite makes of it."""
    return sorted(file.name for file in folder.rglob("*") if word.encode() in _bytes_of(file))


def _bytes_of(file):
    """A running bot's journals and locks come and go."""
    try:
        return file.read_bytes() if file.is_file() else b""
    except FileNotFoundError:
        return b""


def log_of(messages, **fields):
    """`fields` overrule the messages' own."""
    keys = ("group", "id", "sender", "sender_id", "text", "reply_to", "kind")
    return as_lines([{key: getattr(m, key) for key in keys} | {"time": m.time.isoformat()} | fields for m in messages])


async def import_text(store, models, text, group="g"):
    """Returns the tally."""
    path = write(store.database.path.parent.parent, text)
    history = open_history(path, group)
    tallies = await import_history(store, models, Rules(importing=True), history, survey(history), lambda _: None)
    return tallies[group]


async def take_live(store, models, events, members=(), group="g"):
    def take(chosen):
        chosen.profile = replace(chosen.profile, platform="telegram", present=True)
        return take_batch(Commands(models, Mode.AUTO, ""), Rules(), events, None, False, chosen)

    return await store.update(group, take, create=True, events=events, members=members)


async def entries(store, group="g"):
    return await store.update(group, lambda chosen: chosen.faq.entries.snapshot())


async def answers(store, group="g"):
    return sorted(entry.answer.text for entry in (await entries(store, group)).values() if entry.answer)
