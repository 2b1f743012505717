"""The commands of the language models."""

from firth.engine import Corpus
from firth.engine.language.options import EntropyOptions, PredictOptions
from firth.tui.commands.command import listing

LANGUAGE_COMMANDS = [
    listing(
        "predict",
        "The next word after a text, by a language model.",
        "speeches 'we need to'",
        PredictOptions,
        Corpus.predict,
        text="the words so far, in quotes",
    ),
    listing(
        "entropy",
        "How well each language model predicts held-out text.",
        "speeches",
        EntropyOptions,
        Corpus.entropy,
    ),
]
