"""How files are read."""

import codecs
import re
from pathlib import Path

from firth.engine.options import Options, option

READERS = ("text", "tagged", "conllu", "vertical", "xml", "html", "table", "subtitles", "docx", "pdf")
TOKENIZERS = ("words", "letters", "spaces", "symbols")

# The attribute that has a written form of several words at its first, and a sign at the others.
MULTIWORD, MULTIWORD_REST = "multiword", "+"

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


def _columns(text: str) -> str:
    names = re.split(r"[\s,]+", text.strip().lower())
    named = [name for name in names if name != "-"]
    if not all(name.isidentifier() for name in named) or len(set(named)) < len(named):
        raise ValueError("expected different names, such as word,lemma,tag; - leaves a column out")
    return ",".join(names)


def _absolute(path: str) -> str:
    return str(Path(path).expanduser().absolute())


class ReadingOptions(Options):
    reader: str | None = option(None, "the files' format (default: chosen for each file)", choices=READERS)
    tokenizer: str = option("words", "how text is cut into tokens", choices=TOKENIZERS)
    encoding: str | None = option(None, "the files' encoding (default: detected)", _encoding, metavar="NAME")
    language: str | None = option(
        None, "the language, for casing, alphabetical order and elision", _language, metavar="CODE"
    )
    columns: str | None = option(
        None,
        "the columns of vertical text, such as word,lemma,tag (default: guessed)",
        _columns,
        metavar="NAMES",
    )
    tagger: str | None = option(
        None, "tag with this model from `firth train` (default: English)", _absolute, metavar="FILE"
    )
    text_column: str | None = option(None, "the column of a table that holds the text", metavar="NAME")
