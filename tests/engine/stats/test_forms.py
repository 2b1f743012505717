from collections import Counter

from helpers import as_texts, documents, nodes
from hypothesis import given
from hypothesis import strategies as st


@given(documents, st.sampled_from(["a*", "* b", '"a"%c []{0,2} "b"']))
def test_forms_count_and_open_their_nodes(corpus, token_lists, query):
    hits = corpus(*as_texts(token_lists), tokenizer="spaces").search(query)
    table = hits.forms()
    assert {row.form: row.f for row in table.rows()} == Counter(node.lower() for node in nodes(hits))
    for number, row in enumerate(table.rows()):
        opened = hits.then(table.hits(number).trail[-1])
        assert [node.lower() for node in nodes(opened)] == [row.form] * row.f
