"""The IMS Corpus Workbench as a peer, if its programs are on the PATH."""

import re
import shutil
import subprocess
from pathlib import Path
from xml.sax.saxutils import escape

TOKEN = re.compile(r"\w+(?:[-'’]\w+)*|[^\w\s]")


def is_installed():
    return all(map(shutil.which, ["cqp", "cwb-encode", "cwb-makeall"]))


def tokenize(folder, vertical):
    """CWB has no tokeniser, so it gets the simplest one that would do."""
    with vertical.open("w", encoding="utf-8") as out:
        for path in sorted(Path(folder).rglob("*.txt")):
            tokens = escape("\n".join(TOKEN.findall(path.read_text(encoding="utf-8"))))
            out.write(f"<text>\n{tokens}\n</text>\n")


def encode(vertical, home, declarations=("-S", "text")):
    """Index a vertical file, uncompressed, and return the bytes that the index takes."""
    shutil.rmtree(home, ignore_errors=True)
    for name in ("data", "registry"):
        (home / name).mkdir(parents=True)
    quiet = {"check": True, "capture_output": True}
    places = ["-d", home / "data", "-R", home / "registry" / "peer", "-f", vertical]
    subprocess.run(["cwb-encode", *places, "-c", "utf8", "-x", "-s", *declarations], **quiet)
    subprocess.run(["cwb-makeall", "-r", home / "registry", "PEER"], **quiet)
    return sum(path.stat().st_size for path in (home / "data").iterdir())


def look_up(query):
    return f"A = {query}; size A; cat A 0 49;"


def sort(word, side):
    span = "match[-1] .. match[-3]" if side == "left" else "matchend[1] .. matchend[3]"
    return f'A = "{word}"; sort A by word on {span}; cat A 0 49;'


def collocates(word):
    groups = "".join(f'group A match[{n}] word cut 3 > "/dev/null";' for n in range(-5, 6) if n)
    return f'A = "{word}"; {groups}'


class Cqp:
    """One running cqp, so that its start-up is not timed."""

    def __init__(self, home):
        self._process = subprocess.Popen(
            ["cqp", "-c", "-r", home / "registry"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
        )
        self("PEER; set Context 12 words;")

    def __call__(self, commands):
        self._process.stdin.write(f"{commands}\n.EOL.;\n")
        self._process.stdin.flush()
        lines = list(iter(self._process.stdout.readline, "-::-EOL-::-\n"))
        if any(line.startswith(("CQP Error", "PARSE ERROR")) for line in lines):
            raise RuntimeError(f"{commands}\n{''.join(lines)}")
        return lines
