import threading

import pytest
from driving import browsing

from firth.engine import Corpus
from firth.tui import jobs

TEXTS = {
    "old/a.txt": "We like strong tea. They sell strong tea too."
    " A powerful car came by the old mill at night.",
    "new/b.txt": "Very strong tea stains. One powerful car came by the old mill at night."
    " That powerful car left.",
}


def squeezed(user):
    return " ".join(user.text.split())


async def test_contrast_has_three_lists_and_opens_either_side(corpus):
    async with browsing(corpus(TEXTS), "strong") as user:
        await user.press("3")
        assert "Press Enter and type a query" in user.text
        await user.press("enter", *"powerful", "enter", *"[[[[")
        assert "more like strong │ shared │ more like powerful tea 3 0 2.00 │ │ car 0 3 -2.00" in squeezed(
            user
        )
        await user.press("left", "enter")
        assert "powerful › L1..R1 car" in user.text and "3 in 3 lines" in user.text
        await user.press("backspace", "v", "right", "right", "right", "a")
        assert "strong › sentence strong › one per sentence" in user.text and "3 in 3 lines" in user.text


async def test_contrast_of_one_query_in_two_subcorpora(corpus):
    async with browsing(corpus(TEXTS), "tea") as user:
        await user.press("3", "enter", "tab", *"folder=old", "enter")
        assert "more like folder=old" in user.text and "more like the rest" in user.text


async def test_words_need_no_query_and_open_their_lines(corpus):
    async with browsing(corpus(TEXTS)) as user:
        await user.press("escape", "7", "]")
        assert user.current.split()[:4] == ["▌powerful", "car", "3", "2"]
        await user.press("enter")
        assert " / powerful car" in user.lines[1] and "3 hits" in user.lines[1]
        await user.press("7", "]", "x")
        assert "containing powerful car" in user.text and "1 of 1" in user.text
        await user.press("v", "v")
        assert "Keywords set some texts against a reference" in user.text
        await user.press("w", *"folder=old", "enter", "-", "-")
        assert "commoner than in the rest" in user.text and user.current.split()[1:3] == ["1", "0"]
        await user.press("w", *"drop", "enter", "v")
        assert "▌powerful car came by the old mill at night . 10 2 2" in squeezed(user)
        await user.press("enter")
        assert "2 hits" in user.lines[1]


async def test_spread(corpus):
    async with browsing(corpus(TEXTS), "strong") as user:
        await user.press("6")
        assert "2 of the 3 hits are in old/a.txt" in user.text and user.current.count("│") == 1
        await user.press("v", "j", "enter")
        assert "strong › in folder=old" in user.text and "2 hits" in user.lines[1]
        await user.press("backspace", "v")
        assert "negative binomial" in user.text
        await user.press("v")
        assert "P21 0.50" in squeezed(user)


async def test_dotplot_zooms_shows_passages_and_exports(corpus, tmp_path):
    passage = " ".join(f"w{n}" for n in range(400))
    async with browsing(corpus({"a.txt": passage, "b.txt": passage})) as user:
        await user.press("escape", "8", "w", *"doc=a.txt", "tab", *"doc=b.txt", "enter")
        assert "across a" in user.text and "down   b" in user.text
        await user.press("enter")
        assert "400 tokens in common" in user.text and user.lines[5].count(user.lines[5].split()[0]) == 2
        await user.press("backspace", "+")
        assert "zoom 2×" in user.text
        await user.press(*["right"] * 40, "0", "e", "enter")
        assert "Wrote the picture" in user.text and (tmp_path / "texts0-dotplot.png").exists()


@pytest.mark.parametrize("size", [(80, 24), (40, 10)])
@pytest.mark.parametrize("query", ["a", "z"])
async def test_every_view_of_one_token_with_and_without_hits(corpus, query, size):
    async with browsing(corpus("a"), query, size=size) as user:
        await user.press("3", "enter", "z", "enter")
        for key, views in ("1", 2), ("2", 2), ("3", 3), ("6", 4), ("7", 5), ("8", 1):
            await user.press(key)
            for _ in range(views):
                assert "nan" not in user.text.lower() and user.browser.place.pane.key == key
                depth = len(user.browser.route.places)
                await user.press("enter")
                await user.press(*["backspace"] * (len(user.browser.route.places) - depth), "v")


async def test_keys_typed_during_long_work_wait_for_its_pane(corpus, monkeypatch):
    monkeypatch.setattr(jobs, "_GRACE", 0)
    started, may_finish = threading.Event(), threading.Event()
    words = Corpus.words

    def slow_words(*arguments, **options):
        started.set()
        may_finish.wait()
        return words(*arguments, **options)

    monkeypatch.setattr(Corpus, "words", slow_words)
    async with browsing(corpus(TEXTS), "strong") as user:
        user.send("7", "j", "]", "]")
        await user.pilot.pause()
        assert started.wait(5) and user.browser.place.pane.cursor == 1 and "Very strong tea" in user.text
        may_finish.set()
        for _ in range(3):
            await user.press()
        assert "3-grams" in user.text and "by the old" in user.text
