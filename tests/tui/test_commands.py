import csv
import io
import json
import re
import shlex
import subprocess
import sys

import openpyxl
import pytest
from rich.cells import cell_len

CHURCH = ("--tokenizer", "letters", "--case")
HOSTILE = "he said [laughs] no [/] ok \x1b[2J \u202e \x9b end"


def run_program(*words, **options):
    return subprocess.run(
        [sys.executable, "-m", "firth.tui", *map(str, words)], capture_output=True, **options
    )


def test_churchs_genesis(firth_json):
    def bigram(x, y):
        table = firth_json("collocates", "genesis", x, "--window", "0,1", *CHURCH)
        assert table["meta"]["tokens"] == 38_516
        row = next(row for row in table["rows"] if row["word"] == y)
        return table["meta"]["hits"], row["f_word"], row["f"], f"{row['mi']:.6g}", f"{row['t']:.6g}"

    assert bigram("savoury", "meat")[:4] == (6, 11, 6, "11.7737")
    assert bigram("ill", "favoured")[:4] == (7, 11, 6, "11.5513")
    assert bigram("burnt", "offering")[:4] == (8, 10, 6, "11.4962")
    assert bigram("living", "creature")[:4] == (16, 8, 7, "11.0405")
    assert bigram("little", "ones")[:4] == (20, 7, 7, "10.9112")
    assert bigram("of", "the")[::2] == (1359, 372, "14.884")
    assert bigram("in", "the")[::2] == (588, 287, "14.772")
    assert bigram("said", "unto")[::2] == (477, 178, "12.794")
    assert bigram("And", "he")[::2] == (1251, 192, "12.3422")
    assert bigram("the", "land")[::2] == (2407, 157, "11.5973")
    assert firth_json("kwic", "genesis", "she conceived again", *CHURCH)["meta"]["hits"] == 4


def test_a_limit_cuts_the_rows_and_not_the_counts(firth, firth_json, folder):
    root = folder("hm " * 40)
    assert "25 of 40 lines" in firth("kwic", root, "hm", "--limit", 25, "--format", "table")[1]
    table = firth_json("kwic", root, "hm", "--limit", 25)
    assert (len(table["rows"]), table["meta"]["hits"]) == (25, 40)
    assert len(firth("kwic", root, "hm")[1].splitlines()) == 41


@pytest.mark.parametrize("command", ["kwic", "collocates"])
def test_the_recorded_command_gives_the_table_again(firth_json, folder, command):
    root = folder("a b c it's A b d " * 9, "a x")
    options = ["--sort", "L1"] if command == "kwic" else ["--window", "2,3", "--sort", "MI", "--min-freq", 1]
    steps = ["--step", "L5..R5 it's", "--sample", 5, "--seed", 2, "--where", "doc=00*"]
    table = firth_json(command, root, "a b", "--case", "--language", "en", *steps, *options)
    assert table["rows"] and firth_json(*shlex.split(table["meta"]["command"])[1:]) == table


def test_text_stays_text_in_a_spreadsheet(firth, firth_json, folder, tmp_path):
    root = folder("x =1+1\tso\non", "x +a", "x -b", "x @c", 'x "d, e')
    for format, delimiter in ("csv", ","), ("tsv", "\t"):
        out = firth("kwic", root, "x", "--sort", "doc", "--format", format)[1]
        rows = list(csv.reader(io.StringIO(out), delimiter=delimiter))
        assert [row[4] for row in rows[1:]] == ["'=1+1 so on", "'+a", "'-b", "'@c", '"d, e']
        assert {len(row) for row in rows} == {5} and len(out.splitlines()) == 6
    assert firth_json("kwic", root, "x", "--sort", "doc")["rows"][0]["right"] == "=1+1\tso\non"
    firth("kwic", root, "x", "--sort", "doc", "--output", "lines.xlsx")
    cell = openpyxl.load_workbook(tmp_path / "lines.xlsx")["rows"]["E2"]
    assert (cell.value, cell.data_type) == ("=1+1 so on", "s")


def test_negative_scores_stay_numbers(firth, folder, tmp_path):
    arguments = ("collocates", folder("a x"), "x", "--min-freq", 1)
    assert next(csv.DictReader(io.StringIO(firth(*arguments, "--format", "csv")[1])))["mean"] == "-1.000000"
    firth(*arguments, "--output", "scores.xlsx")
    assert openpyxl.load_workbook(tmp_path / "scores.xlsx")["rows"]["I2"].value == -1


def test_other_formats(firth, folder):
    root = folder("a | x *b*")
    assert json.loads(firth("kwic", root, "x", "--format", "jsonl")[1])["left"] == "a |"
    assert (
        firth("kwic", root, "x", "--format", "md")[1].splitlines()[2] == r"| 00.txt | 2 | a \| | x | \*b\* |"
    )


@pytest.mark.parametrize("format", ["table", "tsv", "csv", "md", "json", "jsonl"])
def test_controls_never_reach_the_terminal(firth, folder, format):
    root = folder({"[b]\x1b.txt": HOSTILE, "metadata.csv": "doc,who\n[b]\x1b.txt,\u202e[/]"})
    out = firth("kwic", root, "ok", "--metadata", "--format", format)[1]
    assert "laughs" in out and not set(out) & set("\x1b\u202e\x9b")
    if format == "table":
        assert "[laughs] no [/]" in out and "␛[2J <U+202E>" in out


def test_nodes_line_up_after_wide_and_combining_characters(firth, folder):
    lines = firth("kwic", folder("中文字 key", "e\u0301e\u0301 key", "key"), "key", "--format", "table")[1]
    assert len({cell_len(line[: line.index("key")]) for line in lines.splitlines()[1:4]}) == 1


def test_a_file_is_never_overwritten_unasked(firth, folder, tmp_path):
    (tmp_path / "out.csv").write_text("mine")
    arguments = ("kwic", folder("x"), "x", "--output", "out.csv")
    assert firth(*arguments)[0] == 1 and (tmp_path / "out.csv").read_text() == "mine"
    assert firth(*arguments, "--overwrite")[0] == 0
    assert (tmp_path / "out.csv").read_text() == "doc,position,left,node,right\n00.txt,0,,x,\n"


def test_index_corpora_info_remove(firth, firth_json, folder):
    root = folder({"a.txt": "one two", "b.bin": b"\0\1\2"})
    status, out, err = firth("index", root, "--name", "mine")
    assert (status, out.splitlines()[1].split("\t")[:3]) == (0, ["mine", "2", "1"])
    assert "Skipped b.bin: not a text file" in err
    assert firth_json("corpora")["rows"][0] == {
        "name": "mine",
        "tokens": 2,
        "documents": 1,
        "source": str(root),
    }
    assert "skipped\tb.bin: not a text file" in firth("info", "mine")[1]
    assert firth("remove", "mine")[0] == 0
    assert "mine" not in firth("corpora")[1]


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        (["kwic", "nowhere", "x"], 1, "nowhere: no such file, folder or corpus"),
        (["kwic", "texts0", "x"], 1, "it has no files"),
        (["kwic", "texts1/a.bin", "x"], 1, "a.bin: not a text file"),
        (["kwic", "texts2", "a|"], 2, "column 2: expected a word"),
        (["kwic", "texts2", "a", "b"], 2, "in quotes"),
        (["kwic", "texts2"], 2, "required: QUERY"),
        (["kwic", "texts2", "a", "--sort", "up"], 2, "cannot sort lines by 'up'"),
        (["kwic", "texts2", "a", "--limit", "-1"], 2, "whole number"),
        (["kwic", "texts2", "a", "--encoding", "klingon"], 2, "not a known encoding"),
        (["kwic", "texts2", "a", "--output", "no/such.csv"], 1, "no such folder"),
        (["collocates", "texts2", "a", "--window", "x"], 2, "such as 5,5"),
        (["colocates", "texts2", "a"], 2, "did you mean `firth collocates`"),
        (["remove", "speeches"], 1, "no corpus is named"),
        (["texts2"], 2, "needs a terminal"),
    ],
)
def test_errors_are_one_clear_line(firth, folder, words, status, message):
    folder(), folder({"a.bin": bytes(range(256))}), folder("a")
    result = firth(*words)
    assert result[:2] == (status, "")
    assert message in result[2] and result[2].count("\n") == 1


def test_no_hits_is_no_error(firth, folder):
    assert firth("kwic", folder("a"), "b") == (0, "doc\tposition\tleft\tnode\tright\n", "")
    assert firth("collocates", folder("a"), "b", "--format", "table")[0] == 0


def test_standard_input_leaves_nothing_behind(home):
    assert b"stdin\t1\tstrong\ttea" in run_program("kwic", "-", "tea", input=b"strong tea").stdout
    assert not list((home / "cache").iterdir())


def test_a_closed_pipe_ends_quietly(folder):
    command = f"{shlex.quote(sys.executable)} -m firth.tui kwic {folder('hm ' * 50_000)} hm | head -n 1"
    result = subprocess.run(["bash", "-o", "pipefail", "-c", command], capture_output=True)
    assert (result.returncode, result.stderr) == (0, b"")


def test_a_look_up_imports_nothing_slow(firth, folder):
    root = folder("strong tea")
    firth("kwic", root, "tea")
    script = "import sys; from firth.tui.main import main; main(sys.argv[1:]); print(*sys.modules)"
    out = subprocess.run(
        [sys.executable, "-c", script, "kwic", root, "tea"], capture_output=True, text=True
    ).stdout
    assert "strong\ttea" in out
    assert not {"numba", "textual", "rich", "chardet", "pydivsufsort"} & set(out.split())


def test_churchs_lists_for_genesis(firth_json):
    def top(*options):
        rows = firth_json("words", "genesis", "--n", 2, *CHURCH, *options, "--limit", 5)["rows"]
        return [row["word"] for row in rows], rows

    words, rows = top()
    assert words == ["of the", "in the", "And he", "And the", "said unto"]
    assert [row["f"] for row in rows] == [372, 287, 192, 185, 178]
    words, rows = top("--sort", "mi", "--min-freq", 6)
    assert words == ["savoury meat", "ill favoured", "burnt offering", "living creature", "little ones"]
    assert [round(row["mi"], 4) for row in rows] == [11.7737, 11.5513, 11.4962, 11.0405, 10.9112]
    words, rows = top("--sort", "t")
    assert words == ["of the", "in the", "said unto", "And he", "the LORD"]
    assert [f"{row['t']:.6g}" for row in rows[:4]] == ["14.884", "14.772", "12.794", "12.3422"]


ANALYSES = [
    ["contrast", "a", "b", "--min-freq", 1],
    ["contrast", "z", "a", "--unit", "document"],
    ["spread", "a"],
    ["spread", "z"],
    ["spread", "a", "--fit"],
    ["spread", "z", "--fit"],
    ["spread", "z", "--field", "doc"],
    ["words"],
    ["words", "--n", 2, "--sort", "ridf", "--case"],
    ["words", "--n", 10**9],
    ["repeats"],
    ["repeats", "--histogram"],
    ["keywords", "--against", "texts0"],
]


@pytest.mark.parametrize("text", ["a", "a a a a", "."])
def test_the_smallest_corpora_give_no_nan_and_can_be_run_again(firth, firth_json, folder, text):
    root = folder(text)
    for command, *rest in ANALYSES:
        table = firth_json(command, root, *rest)
        json.dumps(table, allow_nan=False)
        assert firth_json(*shlex.split(table["meta"]["command"])[1:]) == table
        assert firth(command, root, *rest, "--format", "table")[0] == 0
    assert firth("dotplot", root)[1].startswith("┌─")


def test_a_dotplot_as_a_file(firth, folder, tmp_path):
    assert firth("dotplot", folder(HOSTILE), folder(HOSTILE), "--output", "plot.png")[0] == 0
    assert (tmp_path / "plot.png").read_bytes().startswith(b"\x89PNG")
    assert firth("dotplot", "texts0", "--output", "plot.csv")[0] == 2


def test_the_browser_starts_without_the_slow_libraries():
    script = (
        "import sys, firth.tui.app; print(*sorted({'chardet', 'numba', 'psutil', 'lxml'} & {*sys.modules}))"
    )
    assert (
        subprocess.run([sys.executable, "-c", script], capture_output=True, check=True).stdout.strip() == b""
    )


@pytest.mark.parametrize(
    ("command", "column"),
    [
        ("triples genesis", "object"),
        ("examples genesis light", "doc"),
        ("entropy genesis --model mle,katz", "model"),
    ],
)
def test_tables_sort_by_a_column(firth_json, command, column):
    plain, ordered = (firth_json(*command.split(), *flags)["rows"] for flags in ([], ["--sort", column]))
    assert plain != ordered and sorted(map(str, plain)) == sorted(map(str, ordered))
    cells = [row[column] for row in ordered if re.fullmatch(r"[a-z\d]+(\.txt)?", row[column] or "")]
    assert cells == sorted(cells)


def test_an_alignment_records_its_command(firth, firth_json):
    first = firth_json("align", "--half-weight", 2, "a b", "a c b")
    assert firth_json(*[word for word in shlex.split(first["meta"]["command"])[1:] if word != "--"]) == first
    assert "firth align" in firth("align", "a b", "a c b", "--format", "md")[1]


def test_a_misspelt_lemma_gets_an_offer(firth):
    assert "Did you mean {water}" in firth("kwic", "genesis", "{watre}")[2]
