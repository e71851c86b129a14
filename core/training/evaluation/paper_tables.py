"""Prints the paper's tables 3, 4 and 5 beside ours, as they stand in docs/evaluation.md.

python -m core.training.evaluation.paper_tables CORPUS SCRATCH
"""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated, cast

import typer

from core.errors import UserError
from core.loading import ModelSettings, load_models
from core.models.base import ENCODER
from core.models.weights import SHIPPED
from core.paper import RankerName, RecognizerName, methods
from core.paper.networks import Lstm
from core.paper.vectors import WordVectors
from core.training.corpus import Chat, chats_from, read_rows
from core.training.evaluation.measures import answered_windows, flagged_by, question_scores, top_1
from core.training.paper.train import labelled_lines, train_recognizers

_CHAT = "chat-zh"
# As published. Table 3 is under the names of the sets that stand in for CMY, Web_data and Db_data.
_TABLE_3 = {
    _CHAT: {
        "rbqr": "0.911 / 0.728 / 0.809",
        "lstm": "0.938 / 0.747 / 0.832",
        "cnn": "0.943 / 0.776 / 0.851",
        "rbqr+lstm": "0.881 / 0.883 / 0.882",
        "rbqr+cnn": "0.885 / 0.900 / 0.892",
    },
    "lines-webqa": {
        "rbqr": "0.927 / 0.882 / 0.904",
        "lstm": "0.975 / 0.885 / 0.928",
        "cnn": "0.974 / 0.880 / 0.925",
        "rbqr+lstm": "0.866 / 0.935 / 0.899",
        "rbqr+cnn": "0.907 / 0.955 / 0.930",
    },
    "lines-dbqa": {
        "rbqr": "0.918 / 0.900 / 0.909",
        "lstm": "0.908 / 0.927 / 0.917",
        "cnn": "0.928 / 0.936 / 0.932",
        "rbqr+lstm": "0.836 / 0.983 / 0.904",
        "rbqr+cnn": "0.859 / 0.978 / 0.915",
    },
}
_TABLE_4 = ("51.4%", "71.5%", "84.0%", "92.7%", "7.3%")
_TABLE_5 = {"next": "", "rank": "0.656", "re_rank": "0.677", "re_rank_com": "0.690", "default": ""}
_WINDOWS = (4, 10)
_ANY_DISTANCE = 1000

Table = Iterator[Sequence[str]]


def print_tables(
    corpus: Annotated[Path, typer.Argument(help="The folder that holds dev/ and paper/.")],
    scratch: Annotated[Path, typer.Argument(help="Where table 3's own networks are trained once, and kept.")],
    weights: Annotated[Path, typer.Option(help="The weights of all the other rows.")] = SHIPPED,
) -> None:
    try:
        chats = _dev(corpus, _CHAT)
        for table in (_table_3(corpus, scratch, weights), _table_4(chats), _table_5(chats, weights)):
            header, *rows = table
            print("\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows)), end="\n\n")
    except UserError as error:
        sys.exit(str(error))


def _dev(corpus: Path, name: str) -> list[Chat]:
    return chats_from(read_rows(corpus / "dev" / f"{name}.jsonl"))


def _trained_on_paper_set(corpus: Path, name: str, scratch: Path) -> Path:
    """The terms of these sets are unknown, so what learns from them stays out of the package."""
    if not (scratch / name / Lstm.file).is_file():
        lines = labelled_lines(read_rows(corpus / "paper" / f"{name}.jsonl"))
        vectors = WordVectors(ENCODER)
        train_recognizers(lines, vectors, scratch / name, lambda step: print(step, file=sys.stderr))
    return scratch / name


def _table_3(corpus: Path, scratch: Path, weights: Path) -> Table:
    default = load_models(ModelSettings(weights=weights)).recognizer
    yield "set", "method", "paper P / R / F1", "ours P / R / F1"
    for name, published in _TABLE_3.items():
        chats = _dev(corpus, name)
        own = weights if name == _CHAT else _trained_on_paper_set(corpus, name, scratch)
        for method in (*published, "default"):
            recognizer = (
                default if method == "default" else methods.recognizer(cast(RecognizerName, method), ENCODER, own)
            )
            scores = question_scores(chats, flagged_by(recognizer, chats))
            ours = f"{scores.precision.value:.3f} / {scores.recall.value:.3f} / {scores.f1:.3f}"
            yield name, f"`{method}`", published.get(method, ""), ours


def _table_4(chats: Sequence[Chat]) -> Table:
    *within, answered = (len(answered_windows(chats, size)) for size in (1, 2, 3, 4, _ANY_DISTANCE))
    yield "first answer within", "1", "2", "3", "4", "later"
    yield "paper", *_TABLE_4
    yield f"{_CHAT}, {answered} questions", *(f"{count / answered:.1%}" for count in (*within, answered - within[-1]))


def _table_5(chats: Sequence[Chat], weights: Path) -> Table:
    default, by_paper = (
        load_models(ModelSettings(weights=weights)).ranker,
        methods.recognizer("rbqr+cnn", ENCODER, weights),
    )
    windows = {size: answered_windows(chats, size) for size in _WINDOWS}
    yield (
        "method",
        "paper, window 4",
        *(f"ours, window {size} ({len(found)} questions)" for size, found in windows.items()),
    )
    for method, published in _TABLE_5.items():
        ranker = (
            default if method == "default" else methods.ranker(cast(RankerName, method), by_paper, ENCODER, weights)
        )
        yield f"`{method}`", published, *(f"{top_1(found, ranker).value:.3f}" for found in windows.values())


if __name__ == "__main__":
    typer.run(print_tables)
