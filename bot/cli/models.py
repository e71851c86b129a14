"""`groupfaq train` and `groupfaq eval`."""

import asyncio
import importlib.util
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from adapters.history import open_history
from bot.cli.options import Config
from bot.cli.replay import replayed
from bot.cli.terminal import err, show
from bot.config import load_settings
from core.errors import UserError
from core.outcomes import Outcome
from core.paper import RankerName, RecognizerName
from core.training.corpus import Sources, chats_from, read_rows
from core.training.evaluation.figures import figures


class Part(StrEnum):
    ANSWERS = "answers"
    MATCHER = "matcher"
    PAPER = "paper"


def train(
    output: Annotated[Path, typer.Option(help="The folder for the weights; models.weights then selects it.")],
    corpus: Annotated[Path | None, typer.Argument(help="A folder with the public sets of docs/models.md.")] = None,
    log: Annotated[list[Path] | None, typer.Option(help="A further labelled log. May be given several times.")] = None,
    written: Annotated[Path, typer.Option(help="The repository's own training data.")] = Path("training-data"),
    only: Annotated[Part | None, typer.Option(help="answers is the reader, the recognizer and the ranker.")] = None,
    config: Config = None,
) -> None:
    """Train the models, seeded, on the CPU. Run it again to go on after a stop."""
    settings = load_settings(config).models
    if missing := next(
        (folder for folder in (corpus and corpus / "train", written) if folder and not folder.is_dir()), None
    ):
        raise UserError(f"There is no folder {missing}.")
    if not all(map(importlib.util.find_spec, ("torch", "jieba"))):
        raise UserError("Training needs the train extra: pip install '.[train]'")
    from core.training import recipe

    recipe.train(Sources(written, corpus, tuple(log or ())), settings, [only] if only else list(Part), output, err.log)
    show(f"The weights are in {output}")


def evaluate(
    file: Annotated[Path, typer.Argument(help="A labelled log, as docs/evaluation.md describes it.")],
    faq: Annotated[Path | None, typer.Option(help="An FAQ file to start from.")] = None,
    recognizer: Annotated[RecognizerName | None, typer.Option(help="One of the paper's, for the default.")] = None,
    ranker: Annotated[RankerName | None, typer.Option(help="One of the paper's, for the default.")] = None,
    window: Annotated[int | None, typer.Option(min=1, max=50, help="Candidates a question.")] = None,
    config: Config = None,
) -> None:
    """Replay a labelled log, and measure its questions, its FAQ, its replies and its hints."""
    settings = load_settings(config)
    chosen = {"recognizer": recognizer or settings.models.recognizer, "ranker": ranker or settings.models.ranker}
    settings.models = settings.models.model_copy(update=chosen)
    settings.window = settings.window.model_copy(update={"size": window or settings.window.size})
    history, chats = open_history(file, zone=settings.zone), chats_from(read_rows(file))
    if not any(gold for chat in chats for gold in chat.gold.values()):
        raise UserError(f'{file} has no labels: no line has "gold".')
    outcomes: list[Outcome] = []
    asyncio.run(replayed(settings, history, faq, outcomes.append))
    for name, (value, cases) in figures(chats, outcomes).items():
        show(f"{name:18} {value:.3f}  of {cases:,}")
