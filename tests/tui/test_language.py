import shlex

import pytest

from firth.engine.language.options import MODELS

TEXTS = ("We need tea. We need tea. They need rain. " * 3, "We need coffee now, and they need more coffee.")


@pytest.mark.parametrize("model", MODELS)
def test_predictions_sum_to_one(firth_json, folder, model):
    rows = firth_json("predict", folder(*TEXTS), "so we need", "--model", model, "--limit", 0)["rows"]
    assert sum(row["p"] for row in rows) == pytest.approx(1)
    assert {".", "tea", "<unknown>"} < {row["word"] for row in rows}


def test_a_prediction_follows_the_subcorpus_and_can_be_run_again(firth_json, folder):
    root = folder(*TEXTS)
    assert firth_json("predict", root, "we need")["rows"][0]["word"] == "tea"
    found = firth_json("predict", root, "we need", "--where", "doc=01.txt", "--n", 2)
    assert "tea" not in [row["word"] for row in found["rows"]]
    assert firth_json(*shlex.split(found["meta"]["command"])[1:]) == found


def test_an_unknown_word_in_the_history_is_pointed_out(firth, folder):
    status, out, errors = firth("predict", folder(*TEXTS), "we neeed")
    assert (status, out.split("\n")[0]) == (0, "word\tp\tbits\tn\tf")
    assert "'neeed'" in errors


def test_entropy_has_a_row_for_each_yardstick_and_model(firth_json, folder):
    root = folder(*TEXTS)
    yardsticks = ["ascii", "huffman-char", "gzip", "huffman-word"]
    assert [row["model"] for row in firth_json("entropy", root)["rows"]] == [*yardsticks, *MODELS]
    found = firth_json("entropy", root, "--model", "katz,add-one")
    assert [row["model"] for row in found["rows"]] == [*yardsticks, "katz", "add-one"]
    assert firth_json(*shlex.split(found["meta"]["command"])[1:]) == found


@pytest.mark.parametrize("format", ["table", "json", "md", "xlsx"])
@pytest.mark.parametrize(
    "words", [["entropy"], ["entropy", "--counts"], ["predict", "need", "--model", "mle"]]
)
def test_undefined_numbers_are_left_blank(firth, folder, tmp_path, words, format):
    path = tmp_path / "out"
    assert firth(words[0], folder(*TEXTS), *words[1:], "--format", format, "--output", path)[0] == 0
    assert format == "xlsx" or not any(word in path.read_text().lower() for word in ("nan", "inf"))


@pytest.mark.parametrize(
    ("words", "status", "remedy"),
    [
        (["predict", "a", "--model", "neural"], 2, "choose from mle"),
        (["predict", "a", "--n", "6"], 2, "1 to 5"),
        (["predict", "a", "--n", "0"], 2, "1 to 5"),
        (["predict", "we", "need"], 2, "quotes"),
        (["predict", "caf\udce9"], 2, "UTF-8"),
        (["entropy", "--model", "katz,neural"], 2, "choose from mle"),
        (["entropy"], 1, "10 tokens"),
    ],
)
def test_wrong_calls_name_the_remedy(firth, folder, words, status, remedy):
    found, out, errors = firth(words[0], folder("too short"), *words[1:])
    assert (found, out) == (status, "")
    assert remedy in errors
