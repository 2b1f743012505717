import csv

from driving import browsing
from rich.cells import cell_len

TEA = "We like strong tea. They sell strong tea too. A strong wind blew. Very strong tea stains. Stop."


async def test_lines_appear_as_you_type_and_tab_completes(corpus):
    async with browsing(corpus(TEA)) as user:
        assert "Type a query" in user.text and "TYPE" in user.lines[-1]
        await user.press(*"st")
        assert "strong 4  stains 1  stop 1" in user.text
        await user.press("tab")
        assert "4 hits · 173,913 per million · 1 text" in user.lines[1]
        await user.press(*" wimd", "backspace", "backspace", *"nd", "enter")
        assert "strong wind blew" in user.current and "BROWSE" in user.lines[-1]


async def test_a_bad_query_keeps_the_last_result(corpus):
    async with browsing(corpus(TEA)) as user:
        await user.press(*"wind")
        await user.press("|", "enter")
        assert user.lines[3].index("^ expected a word") == user.lines[1].index("|")
        assert "wind blew" in user.current and "TYPE" in user.lines[-1]


async def test_history_outlasts_the_browser(corpus):
    async with browsing(opened := corpus(TEA)) as user:
        await user.press(*"wind", "enter", "/", *"tea", "enter")
    async with browsing(opened) as user:
        await user.press("up", "up")
        assert user.lines[1].startswith(" / wind") and "1 hit" in user.lines[1]


async def test_arrows_move_the_sort_position(corpus):
    async with browsing(corpus(TEA), "strong") as user:
        await user.press("left")
        assert user.underlined == ["A", "like", "sell", "Very"]
        await user.press("right", "right", "right")
        assert "strong › sorted R2,R3,R4" in user.text and user.underlined == [".", "blew", "stains", "too"]
        await user.press("s", *"2L,doc", "enter")
        assert "sorted L2,doc" in user.text
        await user.press("backspace")
        assert "sorted" not in user.text


async def test_enter_opens_the_text_and_backspace_returns_to_the_line(corpus):
    text = "\n".join(f"Line {n:04} has a key." for n in range(3000))
    async with browsing(corpus(text), "key") as user:
        await user.press("s", *"doc", "enter", "G", "pageup", "k")
        line = user.current
        assert " Line 2983 has a key." in user.lines[-4]
        await user.press("enter")
        assert " Line 2983 has a key." in user.lines and "BROWSE" in user.lines[-1]
        top = int(user.lines[4].split()[1])
        await user.press(*["pageup"] * 30)
        numbers = [int(line.split()[1]) for line in user.lines[4:-1]]
        assert numbers == list(range(top - 30 * 19, top - 29 * 19))
        await user.press("g")
        assert user.lines[4].startswith(" Line 0000")
        await user.press("backspace")
        assert user.current == line


async def test_collocates_sort_change_in_place_and_open_their_lines(corpus):
    async with browsing(corpus(TEA), "strong") as user:
        await user.press("2", *"[[[[")
        assert "±1 · f≥3" in user.text and user.current.split()[:2] == ["▌tea", "3"]
        await user.press("-", "-", "M")
        assert "▾MI" in user.text and "1 of 6" in user.text
        for key, heading in ("D", "▾logDice"), ("L", "▾LL"), ("T", "▾t"), ("left", "▾MI"), ("F", "▾f "):
            await user.press(key)
            assert heading in user.lines[4]
        await user.press("enter")
        assert "strong › L1..R1 tea" in user.text and "3 in 3 lines" in user.text
        assert user.underlined == ["tea"] * 4  # in three lines and the sentence
        await user.press("backspace", "v", "s", *"R1", "enter", "j", "enter")
        assert "strong › R1 wind" in user.text


async def test_a_word_that_is_its_own_collocate(corpus):
    async with browsing(corpus("ha ha ha ha ha ha x"), "ha") as user:
        await user.press("2", "o", *"2,2", "enter", "enter")
        assert "18 in 6 lines" in user.text


async def test_filter_sample_and_duplicates_make_a_trail(corpus):
    async with browsing(corpus(TEA, TEA), "strong", size=(100, 24)) as user:
        await user.press("f", *"tea", "tab", *"R1", "enter", "u", "r", "2", "enter")
        assert "strong › R1 tea › unique › sample 2 seed 0" in user.text and "1 of 2" in user.text
        assert "a sample" in user.lines[1] and "per million" not in user.text
        await user.press(*["escape"] * 5, "f", *"tea", "tab", "tab", "right", "enter")
        assert "strong › not L5..R5 tea" in user.text
        await user.press("f", "x", "tab", *"far", "enter")
        assert "expected a position" in user.text


async def test_case_and_accent_switches(corpus):
    async with browsing(corpus("schon Schon schön"), "schon") as user:
        await user.press("A")
        assert "3 hits" in user.text and "any accents" in user.text
        await user.press(":", *"match case", "enter")
        assert "2 hits" in user.text and "case matters" in user.text


async def test_an_export_has_every_row_and_asks_before_overwriting(corpus, tmp_path):
    async with browsing(corpus("hm " * 40), "hm") as user:
        await user.press("e", "enter")
        assert "Wrote 40 rows to hm-lines.csv" in user.text
        assert len(list(csv.DictReader((tmp_path / "hm-lines.csv").read_text().splitlines()))) == 40
        await user.press("e", "enter")
        assert "That file exists" in user.text


async def test_the_picker_opens_a_new_folder(corpus, folder):
    other, empty = folder("strong coffee"), folder()
    async with browsing(corpus(TEA), "strong") as user:
        await user.press("c")
        assert "speeches" in user.text
        await user.press(*empty.name, "enter")
        assert "no text to index" in user.text
        await user.press("c", *other.name, "enter")
        assert other.name in user.lines[0] and "strong coffee" in user.current


async def test_a_subcorpus_shows_its_size_and_feeds_the_pane(corpus):
    async with browsing(corpus({"old/a.txt": TEA, "new/b.txt": "strong coffee"}), "strong") as user:
        await user.press("w", "enter")
        assert "folder=new  1 text · 2 tokens" in user.text
        await user.press("enter")
        assert "folder=new · 2 tokens" in user.lines[0] and "1 hit " in user.lines[1]
        await user.press("w", *"drop", "enter")
        assert "5 hits" in user.lines[1]


async def test_help_and_facts(corpus):
    async with browsing(corpus({"a.txt": TEA, "b.bin": b"\0"}), "strong") as user:
        await user.press("?")
        assert "Sort one position further left" in user.text
        await user.press("escape", "i")
        assert "b.bin: not a text file" in user.text


async def test_outside_text_is_shown_literally(corpus):
    name = "[b]\x1b.txt"
    opened = corpus(
        {name: "he said [laughs] no [/] ok \x1b[2J \u202e", "metadata.csv": f"doc,who\n{name},[/]\u202e"}
    )
    async with browsing(opened, "ok", size=(100, 24)) as user:
        assert "[laughs] no [/] ok ␛[2J <U+202E>" in user.current and "[b]␛ · [/]<U+202E>" in user.text
        for keys in (["enter"], ["i"], ["w", "enter"], ["escape", "/", *"[/]", "enter", "2"]):
            await user.press(*keys)
            assert "[/]" in user.text and not set(user.text) & set("\x1b\u202e")


async def test_nodes_line_up_after_wide_and_combining_characters(corpus):
    opened = corpus("中文字" * 30 + " key", "中文字" * 30 + "a key", "e\u0301" * 90 + " key", "key")
    async with browsing(opened, "key") as user:
        assert len({cell_len(line[: line.index("key")]) for line in user.lines[4:8]}) == 1


async def test_the_mouse(corpus):
    async with browsing(corpus(TEA), "strong") as user:
        await user.pilot.click(offset=(30, 7))
        await user.press()
        assert "4 of 4" in user.text
        await user.pilot.click(offset=(15, 2))
        await user.press()
        assert "logDice" in user.text


async def test_cql_as_you_type_and_from_a_simple_query(corpus):
    async with browsing(corpus(TEA), "strong w*") as user:
        await user.press("Q")
        assert '[word="strong"%c] [word="w.*"%c]' in user.lines[1]
        await user.press(*' [word="bl')
        assert "expected a closing quotation mark" in user.text and "wind blew" in user.current
        await user.press(*'.*"]', "enter")
        assert "1 hit" in user.lines[1] and "CQL" in user.lines[1]


async def test_a_query_within_the_lines_on_screen(corpus):
    async with browsing(corpus(TEA), "strong") as user:
        await user.press("n", *"they|we")
        assert "within these lines: they|we" in user.lines[1] and "2 in 2 lines" in user.lines[1]
        await user.press("enter", "2", "-")
        assert "strong › sentence they|we" in user.text and "tea 3 3" in " ".join(user.text.split())
        await user.press("backspace")
        assert "4 hits" in user.lines[1]


async def test_a_new_corpus_says_how_it_was_read(corpus):
    async with browsing(corpus({"a.txt": "tea/NN ./.", "b.bin": b"\0"})) as user:
        assert (
            "Formats: tagged." in user.text and "Attributes: word, tag." in user.text and "b.bin" in user.text
        )
