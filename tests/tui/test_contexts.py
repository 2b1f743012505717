import re
import shlex

import pytest
from driving import browsing

from firth.engine import open_corpus
from firth.tui.panes.word_classes import SimilarPane

TEXTS = [
    *(f"We need a strong {extra}economy and more." for extra in ["", "", "", "", "national ", "new "]),
    *["They drank [/] strong tea with milk."] * 3,
]


def squeezed(user):
    return " ".join(user.text.split())


def test_align_prints_the_table_and_the_distances(firth, firth_json):
    texts = "the boy went to the store", "the tall boy drove to the store"
    distances = firth_json("align", *texts, "--half-weight", 12)["meta"]["distances"]
    assert (distances["edit"], distances["local_edit"]) == pytest.approx((3, 2.175736))
    status, out, errors = firth("align", *texts, "--format", "table")
    assert (status, out.splitlines()[1].split()[:3]) == (0, ["the", "·", "boy"]) and "edit 3" in errors
    assert firth("align", "alone")[0] == 2


@pytest.mark.parametrize(
    ("command", "columns"),
    [
        ("contexts strong --classes 2", "class doc position left node right"),
        ("contexts strong --summary --measure set --costs classes", "class f share pattern topic"),
        ("nearest strong --line 7", "distance doc position left node right"),
        ("tree strong --order 1", "place given word f p"),
        ("chance --window 1,1 --baseline shuffled", "distance real random difference cumulative excess"),
        ("classes --classes 4", "word class f"),
        ("similar economy", "word similarity f cosine class shared"),
    ],
)
def test_each_command_has_its_columns_and_can_be_run_again(firth_json, folder, command, columns):
    name, *rest = command.split()
    result = firth_json(name, folder(*TEXTS), *rest)
    assert list(result["rows"][0]) == columns.split()
    assert firth_json(*shlex.split(result["meta"]["command"])[1:]) == result


def test_no_hits_are_no_error(firth_json, folder):
    root = folder(*TEXTS)
    for command in (
        ["contexts"],
        ["contexts", "--summary"],
        ["nearest"],
        ["tree"],
        ["kwic", "--step=class 1"],
    ):
        assert firth_json(*command, root, "absent")["rows"] == []


async def test_a_class_opens_as_lines_that_feed_other_panes(corpus):
    async with browsing(corpus(*TEXTS), "strong") as user:
        await user.press("4", "-")
        assert "6 67% ¶ we need a ~ economy and more" in squeezed(user) and "[ / ] ~ tea" in squeezed(user)
        await user.press("down", "enter")
        assert "strong › class 2 classes=2" in user.text and "3 hits" in user.text
        await user.press("2")
        assert "milk" in user.text and "economy" not in user.text


async def test_keys_change_the_measure(corpus):
    async with browsing(corpus(*TEXTS), "strong") as user:
        await user.press("4")
        assert "edit ±4 P3 + topic" in user.text
        await user.press("M", "[", ">", "T")
        assert "pairwise ±3 P4 " in user.text and "topic" not in user.lines[3]


async def test_the_aligned_table_shows_gaps_agreement_and_distributions(corpus):
    async with browsing(corpus(*TEXTS), "strong", size=(110, 30)) as user:
        await user.press("4", "-", "right")
        assert "We need a strong · economy" in squeezed(user) and "economy 100%" in user.text
        assert len({line.index("strong") for line in user.lines[5:11]}) == 1
        assert "economy" in user.underlined and "national" not in user.underlined
        await user.press("d", *"new", "enter")
        assert "class 1 classes=2 at R1 new" in user.text and "1 hit" in user.text
        await user.press("backspace", "tab")
        assert "class 2 of 2" in user.text
        await user.press("L")
        assert user.current.startswith("▌ 0.00 06") and ["tea" in line for line in user.lines[4:8]] == [
            1,
            1,
            1,
            0,
        ]
        await user.press("enter")
        assert "They drank [/] strong tea with milk." in user.text


async def test_the_tree_opens_its_counts(corpus):
    async with browsing(corpus(*TEXTS), "strong") as user:
        await user.press("4", "v", "v", "v", "right", "down")
        assert user.current.split()[:3] == ["▌R2", "4", "100%"] and "~ economy and" in user.current
        await user.press("enter")
        assert "strong › R1 economy › R2 and" in user.text and "4 in 4 lines" in user.text


async def test_the_experiment_is_a_view(corpus):
    async with browsing(corpus(" ".join(TEXTS * 3)), "strong") as user:
        await user.press("4", "v", "v", "v", "v")
        assert "chance from" in user.text and "R: random pairs" in user.text
        await user.press("enter")
        assert "contexts 0 to 0.5 from another" in user.text


@pytest.mark.parametrize(("query", "size"), [("absent", (80, 24)), ("national", (30, 10))])
async def test_every_view_bears_no_lines_one_line_and_a_tiny_screen(corpus, query, size):
    async with browsing(corpus(*TEXTS), query, size) as user:
        for key in "4vvvv":
            await user.press(key, "]", "down")
            assert query != "absent" or "No lines, so no contexts" in user.text or "too short" in user.text
        await user.press("v")
        assert user.browser.place.pane.view == "classes"


async def test_word_classes_and_similar_words_open_their_lines(corpus):
    async with browsing(corpus(*TEXTS), "national") as user:
        user.browser.route.switch_to(SimilarPane)
        await user.press()
        assert "words like “national”" in user.text and "new 0.20 1 1.00" in squeezed(user)
        await user.press("7", *"vvvvv")
        number, f = user.current[1:].split()[:2]
        await user.press("right")
        assert f"word class {number}" in user.text
        await user.press("backspace", "enter")
        assert f'[class="{number}"]' in user.text and f"{f} hits" in user.text


async def test_labelling_from_a_class_takes_that_class(corpus):
    async with browsing(corpus(*TEXTS), "strong") as user:
        await user.play("4")
        size = int(user.current.split()[2])
        await user.play("m")
        assert size < len(TEXTS) and f"0 of {size} labelled" in user.text


def test_a_pattern_joins_only_words_that_stand_together():
    patterns = [
        row.pattern for row in open_corpus("speeches").search("nation|nations").contexts(summary=True).rows()
    ]
    assert patterns and not [p for p in patterns if re.search(r"\b(other|no|is)\b[^ ]* \1 ", p)]
