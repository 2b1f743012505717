"""Web pages."""

import re
from collections.abc import Iterator

from lxml import etree

from firth.engine.readers.decoding import TextFile
from firth.engine.readers.document import Document, Entry, Item, malformed
from firth.engine.readers.markup import Vocabulary, names, tidy, walk
from firth.engine.readers.options import ReadingOptions
from firth.engine.readers.text import without_gutenberg_licence

_HTML = Vocabulary(
    blocks=names(
        "address article aside blockquote button caption dd details div dl dt figcaption figure footer form"
        " h1 h2 h3 h4 h5 h6 header hr li main nav ol option p pre section summary table td th tr ul"
    ),
    inline=names("a abbr b big cite code del em font i ins mark q ruby s small span strong sub sup tt u wbr"),
    breaks=names("br"),
    silent=names("head script style noscript template svg rt rp"),
)


def read(file: TextFile, options: ReadingOptions) -> Iterator[Item]:
    parser = etree.HTMLParser(encoding="utf-8", no_network=True, huge_tree=True)
    root = etree.fromstring("".join(file).encode() or b" ", parser)
    # The parser forgives nearly anything. What it does not forgive, it would silently drop.
    for error in parser.error_log.filter_from_fatals():
        raise malformed(file.name, error.line, re.sub(r",? use XML_.*", "", error.message.strip()))
    if root is None:
        yield Document(Entry(file.name, "html"), [])
        return
    fields = {"title": root.findtext("head/title"), "language": root.get("lang")}
    fields |= {meta.get("name", "").lower(): meta.get("content") for meta in root.iterfind("head/meta")}
    wanted = ("title", "language", "author", "date")
    metadata = {name: " ".join(value.split()) for name in wanted if (value := fields.get(name))}
    try:
        text = tidy(map(str, walk(root, _HTML)))
    except RecursionError:
        raise malformed(file.name, None, "its elements are nested too deeply") from None
    yield Document(Entry(file.name, "html", metadata), [without_gutenberg_licence(text)])
