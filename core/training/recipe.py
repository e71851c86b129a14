"""All of training, in order. A run that is stopped goes on from its checkpoints."""

import random
import shutil
from collections.abc import Collection
from pathlib import Path

from core.loading import ModelSettings
from core.models.tokens import vocabulary
from core.models.weights import SHIPPED
from core.training.corpus import Sources, chats_from
from core.training.matcher.families import read_families
from core.training.matcher.minimal_pairs import minimal_pairs
from core.training.matcher.pairs import double_pairs, harder_pairs
from core.training.matcher.retriever import train_retriever
from core.training.matcher.verifier import train_verifier
from core.training.paper import train as paper
from core.training.ranker.train import train_ranker
from core.training.recognizer.distilling import distil_reader, distilling_inputs, token_states
from core.training.recognizer.grams import train_grams
from core.training.recognizer.reader import train_reader
from core.training.recognizer.train import train_recognizer
from core.training.steps import SEED, Report

_DOUBLE_QUESTIONS = 800


def train(sources: Sources, settings: ModelSettings, parts: Collection[str], out: Path, report: Report) -> None:
    """What is not among the `parts` is copied from the shipped weights, so that the folder is complete."""
    out.mkdir(parents=True, exist_ok=True)
    # The thresholds are part of the recipe: they are on probabilities, which it trains to be alike each time.
    for file in SHIPPED.iterdir():
        if file.suffix in (".json", ".onnx", ".safetensors") and not (out / file.name).exists():
            shutil.copyfile(file, out / file.name)
    encoder = settings.encoder_base
    if "answers" in parts:
        chats = sources.chats()
        reader = train_reader(sources, chats, encoder, out, report)
        inputs = distilling_inputs(sources, chats, reader.vocabulary)
        distil_reader(reader.body, reader.heads, inputs, token_states(reader.body, inputs), out, report)
        held_out = train_grams(sources, chats, out, report)
        train_recognizer(chats, held_out, reader.recognizer, out, report)
        train_ranker(chats, chats_from(sources.public("links-irc")), held_out, reader.ranker, out, report)
    if "matcher" in parts:
        families, rng = read_families(sources), random.Random(SEED)
        harder = [*harder_pairs(sources, rng), *minimal_pairs(families, sources.written, rng)]
        harder += double_pairs(families, _DOUBLE_QUESTIONS, rng)
        train_retriever(families, encoder, out, report)
        train_verifier(families, harder, settings.verifier_base, vocabulary(encoder), out, report)
    if "paper" in parts:
        paper.train(sources, out, encoder, report)
    for checkpoint in out.glob("*.pt"):
        checkpoint.unlink()
