"""Assemble sample_corpora/ from Debian's bible-kjv and conda-forge's nltk_data.

usage: python training/samples.py NLTK_CORPORA_FOLDER
"""

import csv
import re
import shutil
import subprocess
import sys
from pathlib import Path

from firth.engine.readers.text import without_gutenberg_licence

SAMPLES = Path(__file__).parent.parent / "sample_corpora"

# These were saved with Big5 punctuation. The rest are UTF-8, but for one in Latin-1.
ENCODINGS = {
    "inaugural/2005-Bush": "cp950",
    "state_union/1954-Eisenhower": "latin-1",
    **{f"state_union/{year}-Nixon": "cp950" for year in range(1970, 1975)},
}
REPAIRS = {"\u3000": " ", "6?m": "6-m", "a?v": "aïv"}

# Surnames that two presidents share, with the year in which the second took office.
NAMESAKES = {
    "Adams": ("John Adams", 1825, "John Quincy Adams"),
    "Bush": ("George H. W. Bush", 2001, "George W. Bush"),
    "Harrison": ("William Henry Harrison", 1889, "Benjamin Harrison"),
    "Roosevelt": ("Theodore Roosevelt", 1933, "Franklin D. Roosevelt"),
}

NOVELS = [
    ("austen-emma", "Jane Austen", "Emma", 1816),
    ("austen-persuasion", "Jane Austen", "Persuasion", 1818),
    ("burgess-busterbrown", "Thornton W. Burgess", "The Adventures of Buster Bear", 1920),
    ("carroll-alice", "Lewis Carroll", "Alice's Adventures in Wonderland", 1865),
    ("chesterton-ball", "G. K. Chesterton", "The Ball and the Cross", 1909),
    ("chesterton-thursday", "G. K. Chesterton", "The Man Who Was Thursday", 1908),
    ("melville-moby_dick", "Herman Melville", "Moby Dick", 1851),
]


def write(sample, texts, metadata=()):
    folder = SAMPLES / sample
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    for name, text in texts.items():
        lines = (line.rstrip() for line in text.strip().splitlines())
        (folder / name).write_text("\n".join(lines) + "\n", encoding="utf-8")
    if metadata:
        with (folder / "metadata.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file, lineterminator="\n").writerows(metadata)


def genesis():
    book = subprocess.run(["bible", "-l9999", "gen1:1-50:26"], capture_output=True, text=True, check=True)
    chapters = re.split(r"(?m)^Genesis \d+$", book.stdout)[1:]
    verse_number = re.compile(r"(?m)^ *\d+ ")
    write("genesis", {f"{n:02}.txt": verse_number.sub("", text) for n, text in enumerate(chapters, 1)})


def speeches(corpora):
    texts, metadata = {}, []
    for folder, kind, suffix in ("inaugural", "inaugural", "-inaugural"), ("state_union", "union", ""):
        for path in sorted((corpora / folder).glob("*.txt")):
            text = path.read_text(ENCODINGS.get(f"{folder}/{path.stem}", "utf-8"))
            for damaged, repaired in REPAIRS.items():
                text = text.replace(damaged, repaired)
            text = re.split(r"(?i)\n\s*WEB RESOURCES >>", text)[0]  # the links of the page it came from
            stem = path.stem.replace("GWBush", "Bush")
            year, president = stem.replace("VanBuren", "Van Buren").split("-")[:2]
            if president in NAMESAKES:
                first, change, second = NAMESAKES[president]
                president = first if int(year) < change else second
            texts[f"{stem}{suffix}.txt"] = text
            metadata.append((f"{stem}{suffix}.txt", year, president, kind))
    write("speeches", texts, [("doc", "year", "president", "kind"), *sorted(metadata)])


def novels(corpora):
    texts, metadata = {}, [("doc", "author", "title", "year")]
    for stem, *facts in NOVELS:
        name = stem.replace("_", "-").replace("busterbrown", "buster-bear") + ".txt"
        text = (corpora / "gutenberg" / f"{stem}.txt").read_text("latin-1")
        texts[name] = without_gutenberg_licence(text.partition("\n")[2])  # The first line is a label.
        metadata.append((name, *facts))
    write("novels", texts, metadata)


if __name__ == "__main__":
    genesis()
    speeches(Path(sys.argv[1]))
    novels(Path(sys.argv[1]))
