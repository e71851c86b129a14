"""`groupfaq train` and `groupfaq eval`."""

import importlib.util
import shutil
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from adapters.history import open_history
from bot.cli.options import Config
from bot.cli.terminal import err, show
from bot.config import load_settings
from bot.importing import survey
from core.errors import UserError
from core.loading import load_ranker, load_recognizer
from core.models.weights import SHIPPED
from core.paper import RankerName, RecognizerName


class Part(StrEnum):
    ANSWERS = "answers"
    MATCHER = "matcher"
    PAPER = "paper"


def train(
    corpus: Annotated[Path, typer.Argument(help="A corpus folder, as docs/models.md describes it.")],
    output: Annotated[Path, typer.Option(help="The folder for the weights; models.weights then selects it.")],
    written: Annotated[Path, typer.Option(help="The repository's own training data.")] = Path("training-data"),
    only: Annotated[Part | None, typer.Option(help="answers is the recognizer and the ranker.")] = None,
    config: Config = None,
) -> None:
    """Rebuild the shipped weights, seeded, on the CPU."""
    settings = load_settings(config).models
    if missing := next((folder for folder in (corpus / "train", written) if not folder.is_dir()), None):
        raise UserError(f"There is no folder {missing}.")
    if not (importlib.util.find_spec("lightgbm") and importlib.util.find_spec("sklearn")):
        raise UserError("Training needs the train extra: pip install '.[train]'")
    from core.training.matcher import train as matcher
    from core.training.paper import train as paper
    from core.training.ranker import train as ranker
    from core.training.recognizer import train as recognizer

    output.mkdir(parents=True, exist_ok=True)
    # So that the folder is complete when only one part is trained.
    for file in (*SHIPPED.glob("*.npz"), *SHIPPED.glob("*.safetensors")) if only else ():
        if not (output / file.name).exists():
            shutil.copy(file, output)
    if only in (None, Part.ANSWERS):
        recognizer.train(corpus, written, output, settings.encoder_base, err.log)
        ranker.train(corpus, written, output, settings.encoder_base, err.log)
        (output / recognizer.HELD_OUT_FILE).unlink()
    if only in (None, Part.MATCHER):
        matcher.train(corpus, written, output, settings.encoder_base, settings.verifier_base, err.log)
    if only in (None, Part.PAPER):
        paper.train(corpus, written, output, settings.encoder_base, err.log)
    show(f"The weights are in {output}")


def evaluate(
    file: Annotated[Path, typer.Argument(help="A labelled log, as docs/evaluation.md describes it.")],
    recognizer: Annotated[RecognizerName | None, typer.Option(help="One of the paper's, for the default.")] = None,
    ranker: Annotated[RankerName | None, typer.Option(help="One of the paper's, for the default.")] = None,
    window: Annotated[int, typer.Option(min=1, max=50, help="Candidates a question.")] = 10,
    config: Config = None,
) -> None:
    """Measure question recognition and answer selection on a labelled log."""
    from core.training.corpus import chats_from, read_rows
    from core.training.evaluation.measures import question_scores, read_chat, top_1, windows_in

    settings = load_settings(config).models
    settings = settings.model_copy(
        update={"recognizer": recognizer or settings.recognizer, "ranker": ranker or settings.ranker}
    )
    survey(open_history(file))
    try:
        chats = chats_from(read_rows(file))
    except (ValueError, KeyError, TypeError):
        raise UserError(f"{file} must be a groupfaq log in UTF-8, with group, id, time, sender and text.") from None
    if not any(gold for chat in chats for gold in chat.gold.values()):
        raise UserError(f'{file} has no labels: no line has "gold".')
    with err.status("Measuring"):
        reader = load_recognizer(settings)
        read = [read_chat(chat, reader) for chat in chats]
        scores, windows = question_scores(read), windows_in(read, window)
        answers = top_1(windows, load_ranker(settings))
    show(
        f"Questions ({settings.recognizer}): precision {scores.precision.value:.3f}, "
        f"recall {scores.recall.value:.3f}, F1 {scores.f1:.3f}, of {scores.recall.whole:,}"
    )
    if windows:
        show(f"Answers ({settings.ranker}, window {window}): top-1 {answers.value:.3f}, of {answers.whole:,}")
