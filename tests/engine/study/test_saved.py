import pytest

from firth.engine import UsageError, index_corpus, open_corpus
from firth.engine.study.saved import Search, find, forget, save, saved_searches

TEXTS = {"old/a.txt": "Strong tea. strong wind.", "new/b.txt": "Strong tea."}


def test_a_saved_query_keeps_its_texts_options_and_steps(folder):
    root = folder(TEXTS)
    old = index_corpus(root, "mine").where("folder=old")
    hits = old.search("Strong", case=True).then("R1 tea").sort("L1")
    save(old, "my tea", Search.of(old, hits))
    rebuilt = index_corpus(root, "other", tokenizer="letters")
    again = find(rebuilt, "my tea", "query").hits(rebuilt)
    assert (again.trail, len(again), again.corpus.conditions) == (hits.trail, 1, ("folder=old",))


def test_a_saved_subcorpus_serves_as_a_condition(corpus, firth, firth_json):
    opened = corpus(TEXTS)
    save(opened, "early", Search.of(opened.where("folder=old")))
    meta = firth_json("kwic", opened.source, "strong", "--where", "@early")["meta"]
    assert (meta["hits"], meta["where"]) == (2, ["folder=old"])
    assert firth_json("saved", opened.source)["rows"] == [
        {"name": "early", "kind": "subcorpus", "definition": "folder=old"}
    ]
    assert firth("kwic", opened.source, "x", "--where", "@late")[0::2] == (
        2,
        "firth: no subcorpus is saved as 'late'; this corpus has early\n",
    )


def test_a_name_is_not_reused_unasked_and_corpora_do_not_share(corpus):
    opened = corpus(TEXTS)
    save(opened, "q", first := Search.of(opened, opened.search("tea")))
    with pytest.raises(UsageError, match="already saved"):
        save(opened, "q", Search.of(opened, opened.search("wind")))
    assert saved_searches(opened) == [("q", first)] and saved_searches(corpus("tea")) == []
    forget(opened, "q", "query")
    assert saved_searches(opened) == []


def test_a_saved_search_follows_its_renamed_folder(folder):
    opened = open_corpus(root := folder(TEXTS))
    save(opened, "q", search := Search.of(opened, opened.search("tea")))
    assert saved_searches(open_corpus(root.rename(root.with_name("moved")))) == [("q", search)]
