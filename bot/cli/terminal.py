"""Printing. Results go to standard output, and progress and complaints to standard error."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn
from rich.text import Text

from bot.config import Settings
from core.chat.printable import printable
from core.loading import Models, load_models
from core.models.base import TOKENIZER_FILE, WEIGHTS_FILE
from core.opinions.consulting import Consultant

out = Console(highlight=False, markup=False, emoji=False, soft_wrap=True)
err = Console(highlight=False, markup=False, emoji=False, soft_wrap=True, stderr=True)


def safe(text: str, style: str = "") -> Text:
    return Text(printable(text), style)


def show(text: str = "", style: str = "", indent: int = 0) -> None:
    out.print(safe("\n".join(" " * indent + line for line in text.split("\n")), style))


def complain(text: str) -> None:
    err.print(safe(text, "red"))


def warn(text: str) -> None:
    err.print(safe(text, "yellow"))


class SafeFormatter(logging.Formatter):
    """A log line may hold a group's id or a platform's complaint."""

    def format(self, record: logging.LogRecord) -> str:
        return printable(super().format(record))


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


@contextmanager
def progress(label: str, total: int) -> Iterator[Callable[[int], None]]:
    columns = (label, BarColumn(), MofNCompleteColumn(), TimeRemainingColumn())
    with Progress(*columns, console=err, transient=True, redirect_stdout=False, disable=not err.is_terminal) as bar:
        task = bar.add_task(label, total=total)
        yield lambda steps: bar.advance(task, steps)


def download_models(settings: Settings) -> None:
    encoder, verifier = settings.models.encoder_base, settings.models.verifier_base
    for base, file in ((encoder, TOKENIZER_FILE), (encoder, WEIGHTS_FILE), (verifier, WEIGHTS_FILE)):
        if not base.folder and not base.find(file):
            err.print(f"Downloading {file} of {base.name}, once.")
        base.fetch(file)


def ready_models(settings: Settings) -> Models:
    """The downloads come first, since they draw progress bars of their own."""
    download_models(settings)
    with err.status("Loading the models"):
        models = load_models(settings.models)
    if not settings.llm.base_url:
        return models
    from adapters.llm import LlmClient

    return replace(models, consultant=Consultant(LlmClient(settings.llm), settings.llm.daily_limit))
