"""How files are read."""

import codecs
import re
from dataclasses import dataclass

from firth.engine.options import Options, option

READERS = ("text",)
TOKENIZERS = ("words", "letters", "spaces", "symbols")

_LANGUAGE_NAMES = {
    "catalan": "ca", "croatian": "hr", "czech": "cs", "danish": "da", "english": "en", "finnish": "fi",
    "french": "fr", "german": "de", "italian": "it", "norwegian": "no", "nb": "no", "nn": "no",
    "polish": "pl", "romanian": "ro", "slovene": "sl", "spanish": "es", "swedish": "sv", "turkish": "tr",
}  # fmt: skip


def _encoding(name: str) -> str:
    try:
        "".encode(name)
    except LookupError:
        raise ValueError("not a known encoding; try utf-8, utf-16 or windows-1252") from None
    return codecs.lookup(name).name


def _language(tag: str) -> str:
    code = re.split("[-_]", tag.lower())[0]
    code = _LANGUAGE_NAMES.get(code, code)
    if not re.fullmatch("[a-z]{2,3}", code):
        raise ValueError("expected a language code such as en, fr or tr")
    return code


@dataclass(frozen=True)
class ReadingOptions(Options):
    reader: str | None = option(None, "the files' format (default: chosen for each file)", choices=READERS)
    tokenizer: str = option("words", "how text is cut into tokens", choices=TOKENIZERS)
    encoding: str | None = option(None, "the files' encoding (default: detected)", _encoding, metavar="NAME")
    language: str | None = option(
        None, "the language, for casing, alphabetical order and elision", _language, metavar="CODE"
    )
