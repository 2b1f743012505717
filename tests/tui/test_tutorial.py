"""The tutorial's three jobs, played from its own keys."""

import csv
import shlex
from itertools import groupby
from pathlib import Path

from driving import browsing, tutorial
from openpyxl import load_workbook

from firth.engine import open_corpus


async def screens_of(job):
    corpus, steps = tutorial()[job]
    screens = []
    async with browsing(open_corpus(corpus)) as user:
        for keys, _ in steps:
            await user.press(*keys)
            screens.append(" ".join(user.text.split()))
    return screens


def assert_each_shows(screens, expected):
    for screen, text in zip(screens, expected, strict=True):
        assert text in screen


async def test_an_entry_for_a_verb(home):
    screens = await screens_of("An entry for a verb")
    assert_each_shows(
        screens,
        [
            *("{draw} 1 of", "▌drew", "by text", "particles"),
            *("sample 50 seed 0 1 of 50", "sample 100 seed 0 1 of 100", "sorted R1,R2,R3", "nigh"),
            *(
                "0 of 100 labelled",
                "7 of 100 labelled 1 pull 71%",
                "R1..R3 near*|nigh",
                "Labelled",
                "marked ?",
            ),
            *("label 2 approach", "best examples", "Copied", "senses of draw", "to draw-senses.csv"),
        ],
    )
    rows = list(csv.DictReader(Path("draw-senses.csv").read_text().splitlines()))
    senses = {label: list(lines) for label, lines in groupby(rows, lambda row: row["label"])}
    assert list(senses) == ["pull", "approach", "depict"] and len(senses["pull"]) == 5
    assert all("near" in line["right"] or "nigh" in line["right"] for line in senses["approach"])
    assert {line["author"] for line in senses["depict"]} == {"Lewis Carroll"}
    assert (home / "state" / "citations.txt").read_text().endswith("; draw, sense approach)\n")


async def test_two_near_synonyms():
    assert_each_shows(
        await screens_of("Two near-synonyms"),
        [
            *("Press Enter and type", "more like powerful", "strong · R1", "the words that each modifies"),
            *("strong › modifies: force", "powerful › modifies: force"),
        ],
    )


async def test_a_keyword_study(firth_json):
    assert_each_shows(
        await screens_of("A keyword study"),
        [
            *("28 texts", "than in the rest", "than in year>=1985", "of 165 in 1946-Truman"),
            *("without 1946-Truman.txt", "/ shall", "to keywords.xlsx"),
        ],
    )
    workbook = load_workbook("keywords.xlsx")
    again = firth_json(*shlex.split(dict(workbook["settings"].values)["command"])[1:])["rows"]
    assert [row[:3] for row in workbook["rows"].values][1:] == [tuple(row.values())[:3] for row in again]
