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
_ITEMS = {sign: re.compile(rf"\S+?{sign}({_TAG})(?:{sign}[^\s{sign}]+)?") for sign in "/_"}
# The commonest tags of the Penn, Brown, CLAWS, STTS and universal sets.
_KNOWN_TAG = re.compile(
    r"(?i:NN\w{0,2}|NP[S0]?|V[BVH]\w?|JJ[RS]?|AJ0|RB|DT|AT0?|CC|CD|PRP\$?|PPS?|MD|NOUN|VERB|ADJ\w?|ADV|DET|ADP|PRON)"
    r"|PROPN|PUNCT?|IN|TO|ART|NE|VVFIN|SENT|[NV.,]"
)
LAYOUT = re.compile(r"[\[\]]|={5,}|</?[a-z]+>")  # in tagged text: chunk brackets, rules and sentence tags
VERTICAL_HEADINGS = re.compile(r"(?i)(?:word|form|token)(?=.*\t(?:u?pos|tag|lemma)\b)(?:\t\w+)+\n")
_STRUCTURE = re.compile(r"(?m)^</?(?:s|text|doc|story)[ >]")
_SIGNATURES = {
    "html": re.compile(r"\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html[\s>])", re.IGNORECASE),
    "xml": re.compile(r"\s*<(?:\?xml\s|TEI[\s>]|teiCorpus[\s>])"),
    "subtitles": re.compile(r"\s*(?:WEBVTT|\d+\s*\n\d+:\d\d:\d\d[,.]\d+ -->)"),
    "table": re.compile(r'\s*\[?\s*\{\s*"[^"\n]*"\s*:'),
}
_TABLE_HEADINGS = re.compile(r'(?i)(?=(?:.*[,;\t])?"?text"?[,;\t\n])"?\w*"?(?:[,;\t]"?\w+"?)+\n')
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
    # A .txt file that only starts with markup is about that markup.
    reader = next((reader for reader, signature in _SIGNATURES.items() if signature.match(sample)), "text")
    if (
        extension == ".txt"
        and reader != "subtitles"
        and not text[-200:].rstrip().endswith((">", "}", "}]", "}\n]"))
    ):
        return "text"
    return "table" if reader == "text" and _TABLE_HEADINGS.match(sample) else reader


def are_tags(values: list[str]) -> bool:
    """They are of a well-known tag set, or of some other small one."""
    if 3 * sum(map(bool, map(_KNOWN_TAG.fullmatch, values))) >= len(values) > 0:
        return True
    return (
        len(values) >= 20
        and 4 <= len(set(values)) <= len(values) / 2
        and all(re.fullmatch(_TAG, v) for v in values)
    )


def _is_vertical(sample: str, needs_tags: bool) -> bool:
    """A token a line, with a column of tags or between structure tags."""
    if "\t" not in sample and "<s>\n" not in sample:
        return False
    if VERTICAL_HEADINGS.match(sample):
        return True
    lines = [line for line in sample.split("\n")[: -1 if len(sample) == _SAMPLE else None] if line.strip()]
    tokens = [line for line in lines if not (line.startswith("<") and line.rstrip().endswith(">"))]
    if (
        not tokens
        or any("</" in line for line in tokens)
        or sum(" " in line for line in tokens) > len(tokens) / 10
    ):
        return False
    if _STRUCTURE.search(sample):
        return True
    columns = list(zip(*(line.split("\t") for line in tokens), strict=False))
    return not needs_tags and any(are_tags(list(column)) for column in columns[1:])


def _is_tagged(sample: str) -> bool:
    """Nearly every word has a tag: it is no list of paths or names."""
    items = sample[:1_000].split()[: -1 if len(sample) > 1_000 else None]
    for sign, pattern in _ITEMS.items():
        if sample.count(sign, 0, 1_000) >= len(items) / 2:
            words = [item for item in items if not LAYOUT.fullmatch(item)]
            tags = [found[1] for found in map(pattern.fullmatch, words) if found]
            if len(tags) >= 0.85 * len(words) and are_tags(tags):
                return True
    return False
