"""Tables about corpora: which there are, and what one holds."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from firth.engine.cache import Cached
from firth.engine.catalog import Listing
from firth.engine.corpus import Corpus
from firth.engine.table import ArrayTable, Column, Labels

_MOST_VALUES = 8


def listing_table(listings: Sequence[Listing]) -> ArrayTable:
    return ArrayTable(
        {
            Column("name", str): Labels.of([listing.name for listing in listings]),
            Column("tokens", int): np.array([listing.tokens for listing in listings], object),
            Column("documents", int): np.array([listing.documents for listing in listings], object),
            Column("source", str): Labels.of([listing.origin for listing in listings]),
        }
    )


def cache_table(entries: Sequence[Cached]) -> ArrayTable:
    return ArrayTable(
        {
            Column("source", str): Labels.of([entry.source for entry in entries]),
            Column("options", str): Labels.of([entry.options for entry in entries]),
            Column("tokens", int): np.array([entry.tokens for entry in entries], object),
            Column("bytes", int): np.array([entry.size for entry in entries], np.int64),
        }
    )


def tallied(counts: dict[str, int]) -> str:
    """`utf-8 (12), ASCII (3)`, or just the name if there is one."""
    if len(counts) == 1:
        return next(iter(counts))
    return ", ".join(f"{name} ({count:,})" for name, count in Counter(counts).most_common())


def facts(corpus: Corpus) -> list[tuple[str, str]]:
    """What was read, how, and what was left out."""
    index = corpus.index
    sentences = int(corpus.count_by_document(index.sentences[:-1])[corpus.document_ids].sum())
    found = [
        ("source", ", ".join(index.manifest["paths"])),
        ("texts", f"{corpus.documents:,}"),
        ("tokens", f"{corpus.tokens:,}"),
        ("sentences", f"{sentences:,}"),
        ("formats", tallied(index.manifest["formats"])),
        ("encodings", tallied(index.manifest["encodings"]) or "none"),
        ("tokenizer", index.options.tokenizer),
        ("language", index.options.language or "not set"),
        ("attributes", ", ".join(corpus.attribute_names)),
    ]
    for name, field in index.documents.fields.items():
        order = field.order()
        values = [
            value
            for value in field.values.take(order[np.isin(order, field.ids[corpus.document_ids])])
            if value
        ]
        shown = (
            values
            if len(values) <= _MOST_VALUES
            else [*values[:3], f"… {values[-1]} ({len(values):,} values)"]
        )
        found.append((f"field {name}", ", ".join(shown)))
    return found + [("skipped", f"{name}: {reason}") for name, reason in index.notes]


def reading_summary(corpus: Corpus) -> list[str]:
    """The facts that matter just after indexing: how the files were read, and then what was left out."""
    manifest, notes = corpus.index.manifest, corpus.index.notes
    found = {
        "Formats": tallied(manifest["formats"]),
        "Encodings": tallied(manifest["encodings"]),
        "Attributes": ", ".join(corpus.attribute_names),
        "Fields": ", ".join(manifest["fields"]),
    }
    lines = [" ".join(f"{name}: {value}." for name, value in found.items() if value)]
    lines += [f"Skipped {name}: {reason}." for name, reason in notes[:_MOST_VALUES]]
    if len(notes) > _MOST_VALUES:
        lines.append(f"`firth info` lists all {len(notes):,} that were skipped.")
    return lines


def facts_table(corpus: Corpus) -> ArrayTable:
    names, values = zip(*facts(corpus), strict=True)
    return ArrayTable({Column("fact", str): Labels.of(names), Column("value", str): Labels.of(values)})
