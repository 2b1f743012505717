"""Which reader suits a text file, by its extension and its first lines."""

import re
from posixpath import splitext

_BY_EXTENSION = {
    "conllu": "conllu",
    "vertical": "vrt vert vertical",
    "xml": "xml tei",
    "html": "html htm xhtml",
    "table": "csv tsv json jsonl ndjson",
    "subtitles": "srt vtt",
    "tagged": "pos",
}
_READERS = {f".{suffix}": reader for reader, suffixes in _BY_EXTENSION.items() for suffix in suffixes.split()}

_CONLLU_LINE = re.compile(r"^1(?:-\d+)?(?:\t[^\t\n]+){9}", re.MULTILINE)
_TAG = r"(?:[A-Z$(),.:;'`\"#-][A-Z0-9$*+|:()`'.,-]{0,19}|[a-z$*-][a-z0-9$*+-]{0,19})"
_TAGGED = [re.compile(rf"\S+{sign}{_TAG}|[\[\]]|=+") for sign in "/_"]
_SIGNATURES = {
    "html": re.compile(r"\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html[\s>])", re.IGNORECASE),
    "xml": re.compile(r"\s*<(?:\?xml\s|TEI[\s>]|teiCorpus[\s>])"),
    "subtitles": re.compile(r"\s*(?:WEBVTT|\d+\s*\n\d+:\d\d:\d\d[,.]\d+ -->)"),
    "table": re.compile(r'\s*\[?\s*\{\s*"[^"\n]*"\s*:'),
}
_SAMPLE = 4_000


def choose_reader(name: str, text: str) -> str:
    extension = splitext(name)[1].lower()
    reader = _READERS.get(extension)
    sample = text[:_SAMPLE]
    if reader not in (None, "xml") and extension != ".tsv":
        return reader
    if sample.lstrip()[:1] in "#1" and _CONLLU_LINE.search(text, 0, 10 * _SAMPLE):
        return "conllu"
    if _is_vertical(sample, needs_tags=reader is not None):
        return "vertical"
    if reader:
        return reader
    if _is_tagged(sample):
        return "tagged"
    # A .txt file that starts with markup is about that markup, unless it is all markup.
    if extension != ".txt" or text.rstrip().endswith(("</html>", "</TEI>")):
        return next((reader for reader, signature in _SIGNATURES.items() if signature.match(sample)), "text")
    return "text"


def _is_vertical(sample: str, needs_tags: bool) -> bool:
    """A token a line, with columns or between sentence tags."""
    if "\t" not in sample and "<s>\n" not in sample:
        return False
    lines = [line for line in sample.split("\n")[: -1 if len(sample) == _SAMPLE else None] if line.strip()]
    tokens = [line for line in lines if not (line.startswith("<") and line.rstrip().endswith(">"))]
    has_tags = len(tokens) < len(lines)
    widths = {line.count("\t") for line in tokens}
    is_single = sum(" " not in line.partition("\t")[0] and line[0] != "\t" for line in tokens) > 0.9 * len(
        tokens
    )
    if has_tags:
        return is_single and not any("</" in line for line in tokens)
    has_phrases = sum(" " in line for line in tokens) > 0.1 * len(tokens)
    is_annotated = all(re.search(r"\t.*\D", line) for line in tokens)  # and no list of frequencies
    return is_single and is_annotated and len(widths) == 1 and not has_phrases and not needs_tags


def _is_tagged(sample: str) -> bool:
    """Nearly every word has a tag, and the tags are few or in capitals: it is no list of paths or names."""
    items = sample[:600].split()[: -1 if len(sample) > 600 else None]
    for sign, pattern in zip("/_", _TAGGED, strict=True):
        if items and sample.count(sign, 0, 600) >= 0.5 * len(items):
            tagged = list(filter(pattern.fullmatch, items))
            tags = [item.rpartition(sign)[2] for item in tagged if sign in item]
            short = sum(
                tag.upper() == tag or (len(tag) <= 4 and sign == "/" and len(tags) > 2) for tag in tags
            )
            if tags and len(tagged) >= 0.85 * len(items) and short >= 0.7 * len(tags):
                return True
    return False
