"""What must hold of every view of every pane."""

import json
import random
import shlex
from pathlib import Path

import pytest
from driving import browsing

from firth.engine import home as homes
from firth.engine import open_corpus
from firth.tui.panes.lines import LinesPane
from firth.tui.panes.registry import ANALYSES

# These show lines, or pairs of contexts, or a text that is not the corpus's.
WITHOUT_COUNTS = {"aligned lines", "sentences", "best examples", "aligned table", "nearest lines", "Dotplot"}
WITHOUT_COUNTS |= {"real contexts against chance", "corrections", "tags", "predictions"}
BY_HITS = "texts by their number of hits"


def name_of(view):
    return view.view or view.title


@pytest.fixture
def studied(folder):
    """A subcorpus with metadata, labels and a typo."""
    chapters = {
        f"{n % 2}/{n}.txt": (homes.sample_path("genesis") / f"0{n}.txt").read_text() for n in range(1, 8)
    }
    chapters["1/1.txt"] += " And the eveninng came."
    corpus = open_corpus(folder(chapters)).where("doc!=0/2.txt")
    corpus.search("{earth}").then("L2 the|upon").label(1)
    return corpus


async def show(user, view):
    user.browser.route.switch_to(view, **({"against": "{water}"} if view.title == "Contrast" else {}))
    await user.press()
    assert type(user.browser.place.pane) is view
    return user.browser.place.pane


async def opened_by_enter(user):
    await user.press("enter")
    place = user.browser.place
    assert isinstance(place.pane, LinesPane)
    await user.press("backspace")
    return place.hits


def count_at_cursor(user, pane):
    name = name_of(pane)
    if name in ("Contrast", "all relations", "measures"):
        return int(user.current_cell[1])
    table = pane._list if name == "classes" else pane._tree if name == "tree" else pane._table
    count = table.rows(pane.cursor, pane.cursor + 1)[0]["observed" if name == BY_HITS else "f"]
    assert f"{count:,}" in user.current_cell
    return count


async def test_enter_on_any_count_marks_that_many_occurrences(studied):
    async with browsing(studied, "{earth}", size=(120, 40)) as user:
        for view in (view for view in ANALYSES if name_of(view) not in WITHOUT_COUNTS):
            pane = await show(user, view)
            await user.press(*["down"] * (view.view == BY_HITS))  # Texts with no hit have no lines.
            for _ in range(2):
                count, hits = count_at_cursor(user, pane), await opened_by_enter(user)
                found = hits.texts if view.view == BY_HITS else hits.marked or len(hits)
                assert found == count, name_of(view)
                await user.press("down")


async def test_every_table_exports_whole_in_every_format_and_can_be_run_again(studied, firth_json):
    async with browsing(studied, "{earth}") as user:
        for number, view in enumerate(view for view in ANALYSES if view.title not in ("Spelling", "Dotplot")):
            pane = await show(user, view)
            for format in pane.export_formats:
                pane.export(Path(f"{number}.{format}"), overwrite=False)
    for path in Path().glob("*.json"):
        exported = json.loads(path.read_text())
        assert len(path.with_suffix(".tsv").read_text().splitlines()) == len(exported["rows"]) + 1 > 1
        command = exported["meta"]["command"]
        assert firth_json(*shlex.split(command)[1:])["rows"] == exported["rows"], command
        if exported["rows"][0].keys() >= {"doc", "position"}:
            assert exported["rows"][0].keys() >= {"label", "folder"}, command
    assert len(list(Path().glob("*.xlsx"))) == len(list(Path().glob("*.json"))) == number + 1


async def test_every_view_survives_resizing(studied):
    async with browsing(studied, "{earth}") as user:
        for view in ANALYSES:
            await show(user, view)
            for width, height in (40, 10), (200, 60):
                await user.pilot.resize_terminal(width, height)
                await user.press("down")
                assert len(user.lines) == height and f"{view.key}" in user.lines[2]
                assert user.lines[-1].split()[0] in ("BROWSE", "TYPE")


@pytest.mark.parametrize(("seed", "size"), [(1, (80, 24)), (2, (40, 10)), (3, (200, 60))])
async def test_random_keys_never_crash(corpus, seed, size):
    named = [
        "enter",
        "enter",
        "escape",
        "escape",
        "escape",
        "backspace",
        "left",
        "right",
        "up",
        "down",
        "tab",
    ]
    keys = [
        *named * 3,
        "space",
        "f2",
        "ctrl+z",
        *"123456789vv" * 2,
        *"/0abdfilmnorstuwxy?:ACDFGHLMOQRST[]<>+-*|gjk",
    ]
    choose = random.Random(seed).choice
    text = "We like strong tea. They sell strong tea too. A strong wind blew. Very strong tea stains. Stop."
    async with browsing(corpus(text, "a"), "strong", size=size) as user:
        for _ in range(60):
            await user.press(*(choose(keys) for _ in range(8)))
        await user.play(["escape", "escape", "escape", "/", "ctrl+e", "ctrl+u", *"tea", "enter", "escape"])
        assert user.lines[-1].split()[0] in ("BROWSE", "LABEL")
