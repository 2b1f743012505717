"""Tagged tokens as CoNLL-U."""

from typing import TYPE_CHECKING, Any

from firth.engine.arrays import Ints
from firth.engine.visible import visible

if TYPE_CHECKING:
    from firth.engine.corpus import Corpus

_GIVEN = ("upos", "feats", "head", "deprel", "deps")  # what only the input can have


def conllu_text(corpus: "Corpus", positions: Ints, page: list[list[Any]]) -> str:
    """The lines for a page of the table of tokens. A blank line ends each sentence that ends on the page."""
    text = corpus.index.text
    starts, stops = corpus.sentence_limits(positions)
    firsts, ends = text.whole_forms(positions, positions + 1)
    forms = text.passages(2 * firsts, 2 * ends - 1)
    gaps = text.passages(2 * ends - 1, 2 * ends)
    lines = []
    numbers = (
        column.tolist()
        for column in (positions - starts + 1, stops - positions, positions - firsts, ends - firsts)
    )
    layers = map(corpus.index.layers.get, _GIVEN)
    given = (layer.values_at(positions) if layer else [None] * len(positions) for layer in layers)
    for number, left, depth, size, form, gap, name, place, word, tag, lemma, chunk, upos, *syntax in zip(
        *numbers, forms, gaps, *page, *given, strict=True
    ):
        glue = "SpaceAfter=No" if not gap and left > size - depth else ""
        if not place:
            lines.append(f"# newdoc id = {visible(name)}")
        if size > 1 and not depth:  # one written form, such as won't
            lines.append(_line(f"{number}-{number + size - 1}", form, *[None] * 7, glue))
        notes = "|".join(filter(None, [chunk and f"Chunk={chunk}", glue * (size == 1)]))
        line = _line(str(number), form if size == 1 else word, lemma, upos, tag, *syntax, notes)
        lines.append(line + "\n" * (left == 1))
    return "\n".join(lines) + "\n"


def _line(*cells: str | None) -> str:
    return "\t".join(visible(cell or "_") for cell in cells)
