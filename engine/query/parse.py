"""A query's text to its tree."""

from typing import TYPE_CHECKING

from firth.engine.errors import QueryError
from firth.engine.query.cql import is_cql, parse_cql
from firth.engine.query.simple import parse_simple
from firth.engine.query.tree import Query, SearchOptions
from firth.engine.spelling import END

if TYPE_CHECKING:
    from firth.engine.corpus import Corpus


def parse_query(text: str, corpus: "Corpus", options: SearchOptions) -> Query:
    for column, character in enumerate(text, 1):
        if character == END or "\ud800" <= character <= "\udfff":
            raise QueryError("this is not text; set the terminal to UTF-8", column)
    query = (parse_cql if is_cql(text) else parse_simple)(text, corpus, options)
    return query._replace(within_sentence=True) if options.within else query
