"""firth's engine: files -> Corpus -> Hits -> Table. It has no terminal code."""

from firth.engine.catalog import index_corpus, list_corpora, open_corpus, remove_corpus
from firth.engine.corpus import Corpus
from firth.engine.errors import FirthError, InputError, QueryError, UsageError
from firth.engine.hits import Hits
from firth.engine.table import Table

__all__ = [
    "Corpus",
    "FirthError",
    "Hits",
    "InputError",
    "QueryError",
    "Table",
    "UsageError",
    "index_corpus",
    "list_corpora",
    "open_corpus",
    "remove_corpus",
]
