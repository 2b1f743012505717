"""TEI and other XML. External entities and DTDs are never loaded."""

import re
from collections.abc import Iterator
from html.entities import html5

import numpy as np
from lxml import etree

from firth.engine.numbering import Coded
from firth.engine.readers.decoding import TextFile
from firth.engine.readers.delimited import field_name
from firth.engine.readers.document import Annotated, Document, Entry, Item, malformed, part_name
from firth.engine.readers.markup import LINE, PARAGRAPH, Element, Vocabulary, local_name, names, tidy, walk
from firth.engine.readers.options import ReadingOptions
from firth.engine.readers.tokenizers import tokenizer
from firth.engine.spelling import spelled

_TEXT = Vocabulary(
    blocks=names("p para div head s u ab lg sp speaker stage item list cell row table trailer byline"),
    inline=names(
        "hi emph name persName placeName orgName rs date num foreign q said seg w c pc ref term add corr reg"
        " expan ex sic orig abbr choice app subst unclear supplied damage mw g b i em sub sup span"
    ),
    breaks=names("lb pb cb br"),
    silent=names("teiHeader header note del fw figDesc desc facsimile standOff script style"),
    lines=names("l"),
)
_WORDS = names("w pc c tok token")
_TOKENS = _TEXT._replace(kept=_WORDS | {"s", "u"})
_TEI = ("TEI", "TEI.2")
_DOCUMENTS = ("doc", "document", "text", "story")
_TAGS, _LEMMAS = ("c5", "pos", "tag", "ana", "type"), ("lemma", "hw")
_HEADER = {
    "title": ["titleStmt/title"],
    "author": ["titleStmt/author"],
    "date": ["creation/date", "correspDesc//date", "sourceDesc//date", "publicationStmt/date"],
    "language": ["langUsage/language"],
    "keywords": ["keywords/term"],
}
_FEED = 1 << 18


def read(file: TextFile, options: ReadingOptions) -> Iterator[Item]:
    """A document for each TEI, or each doc or text below the root, and one for whatever is left."""
    # Only entities that the file itself defines are expanded, within libxml2's limit on their growth.
    has_dtd = re.search(r"<!DOCTYPE[^>\[]*(?:SYSTEM|PUBLIC)[^>\[]*>", file.first_block[:10_000])
    parser = etree.XMLPullParser(
        ["end"],
        tag=[f"{{*}}{name}" for name in (*_TEI, *_DOCUMENTS, "DOC")],
        encoding="utf-8",
        resolve_entities=False if has_dtd else "internal",
        load_dtd=False,
        no_network=True,
    )
    count = 0
    try:
        for block in _well_formed(file):
            data = block.encode()
            for start in range(0, len(data), _FEED):
                parser.feed(data[start : start + _FEED])
                for _, element in parser.read_events():
                    if _is_document(element):
                        count += 1
                        fields = _metadata(element.getparent()) | _metadata(element)
                        yield _document(
                            element, part_name(file.name, fields.get("id", count)), fields, options
                        )
                        element.clear(keep_tail=True)
        root = parser.close()
    except etree.XMLSyntaxError as error:
        problem = re.sub(r",? (?:use|try|see) (?:XML_|xml).*|, line \d+.*", "", error.msg, flags=re.DOTALL)
        raise malformed(file.name, error.lineno or 1, f"not well-formed XML: {problem.strip()}") from None
    if not count or tidy(map(str, walk(root, _TEXT))):
        yield _document(root, file.name, _metadata(root), options)


def _well_formed(file: TextFile) -> Iterator[str]:
    """Much corpus XML uses HTML's entities without declaring them, or has its documents under no root."""
    known = {"amp", "lt", "gt", "quot", "apos", *re.findall(r"<!ENTITY\s+(\S+)", file.first_block)}

    def by_number(entity: re.Match[str]) -> str:
        text = None if entity[1] in known else html5.get(entity[1] + ";")
        return "".join(f"&#{ord(character)};" for character in text) if text else entity[0]

    first = re.match(rf"(?i)\s*<({'|'.join(_DOCUMENTS)})[\s>]", file.first_block)
    is_rootless = first is not None and re.search(rf"</{first[1]}>\s*<{first[1]}[\s>]", file.first_block)
    yield "<corpus>" if is_rootless else ""
    yield from (re.sub(r"&(\w+);", by_number, block) for block in file)
    yield "</corpus>" if is_rootless else ""


def _with_notes(element: Element) -> list[Element]:
    """Notes are read after the text, so that they do not interrupt its sentences."""
    hidden = ("{*}teiHeader", "{*}header", "{*}del")
    return [
        element,
        *(note for note in element.iter("{*}note") if next(note.iterancestors(*hidden), None) is None),
    ]


def _is_document(element: Element) -> bool:
    parent = element.getparent()
    if parent is None or local_name(parent.tag) in _TEI:
        return False
    if local_name(element.tag) in _TEI:
        return True
    is_sole_text = (
        local_name(element.tag) == "text" and not element.attrib and local_name(parent.tag) != "corpus"
    )
    return parent.getparent() is None and not is_sole_text


def _metadata(element: Element | None) -> dict[str, str]:
    if element is None:
        return {}
    attributes = {local_name(key): str(value) for key, value in element.attrib.items()}
    fields = {
        field_name(key): value for key, value in attributes.items() if not key.endswith("chemaLocation")
    }
    header = element.find("{*}teiHeader")
    for name, paths in _HEADER.items() if header is not None else ():
        found = (header.find(".//" + re.sub(r"(\w+)", r"{*}\1", path)) for path in paths)
        values = (
            e.get("when") or e.get("ident") or tidy(map(str, walk(e, _TEXT))) for e in found if e is not None
        )
        if value := next(filter(None, values), ""):
            fields[name] = " ".join(value.split())
    if year := re.search(r"\b\d{4}\b", fields.get("date", "")):
        fields.setdefault("year", year[0])
    return fields


def _document(element: Element, name: str, fields: dict[str, str], options: ReadingOptions) -> Item:
    entry = Entry(name, "xml", fields)
    if next(element.iter("{*}w", "{*}tok", "{*}token"), None) is None:
        passages = (tidy(map(str, walk(part, _TEXT))) for part in _with_notes(element))
        return Document(entry, ["\n\n".join(filter(None, passages))])
    tokens = _Tokens(options)
    for part in _with_notes(element):
        tokens.add(part)
        tokens.end_sentence()
    return tokens.annotated(entry)


class _Tokens:
    """Text whose words are elements. Text between those is cut by the tokeniser."""

    def __init__(self, options: ReadingOptions) -> None:
        self._tokenizer = tokenizer("words", options.language)
        self._spellings: list[str] = []
        self._gaps: list[str] = []
        self._annotations: list[dict[str, str]] = []
        self._sentence_starts: list[int] = []

    def _space(self, text: str) -> None:
        if self._gaps and text:
            gap = "\n\n" if PARAGRAPH in text else "\n" if LINE in text else " "
            self._gaps[-1] = max(self._gaps[-1], gap, key=lambda gap: (len(gap), gap == "\n"))

    def _token(self, spelling: str, annotation: dict[str, str]) -> None:
        self._spellings.append(spelling)
        self._gaps.append("")
        self._annotations.append(annotation)

    def add(self, element: Element) -> None:
        for piece in walk(element, _TOKENS):
            if not isinstance(piece, str):
                self._add_element(piece)
            elif not piece or piece.isspace() or piece in (PARAGRAPH, LINE):
                self._space(piece)
            else:
                for n, part in enumerate(
                    self._tokenizer.pattern.split(piece.encode(errors="ignore").decode())
                ):
                    for token in self._tokenizer.split(part) if n % 2 else []:
                        self._token(spelled(*token), {})
                    self._space(part * (1 - n % 2))

    def end_sentence(self) -> None:
        if self._sentence_starts:
            self._sentence_starts.append(len(self._spellings))
        self._space(LINE)

    def _add_element(self, element: Element) -> None:
        name = local_name(element.tag)
        if name not in _WORDS:
            self._sentence_starts.append(len(self._spellings))
            self.add(element)
            self.end_sentence()
        elif element.find("{*}w") is not None and not (element.text or "").strip():
            self.add(element)
        else:
            raw = "".join(map(str, element.itertext()))
            if written := tidy(map(str, walk(element, _TEXT))):
                attributes = {
                    field_name(local_name(key)): str(value) for key, value in element.attrib.items()
                }
                self._token(written, attributes)
            self._space(raw[len(raw.rstrip()) :])

    def annotated(self, entry: Entry) -> Annotated:
        present = dict.fromkeys(key for annotation in self._annotations for key in annotation)
        sources = {key: key for key in present if key not in ("id", "n", "word", "join", "facs", "corresp")}
        for name, candidates in ("tag", _TAGS), ("lemma", _LEMMAS):
            if source := next((key for key in candidates if key in present), None):
                del sources[source]
                sources[name] = source
        if "pos" in sources:  # beside a finer tag, as in the BNC
            sources["upos"] = sources.pop("pos")
        attributes = {
            name: Coded.of(
                [re.sub(r"^#(?=\w)", "", annotation.get(source, "")) for annotation in self._annotations]
            )
            for name, source in sources.items()
        }
        gaps = Coded.of(self._gaps)
        if " " not in gaps.values:  # as in <w>a</w><w>b</w>, where spaces are taken as read
            gaps = Coded([gap or " " for gap in gaps.values], gaps.ids)
        sentences = np.array(self._sentence_starts) if self._sentence_starts else None
        return Annotated([entry], np.array([0]), Coded.of(self._spellings), gaps, attributes, sentences)
