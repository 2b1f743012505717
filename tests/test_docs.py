import re
import shlex
from pathlib import Path

ROOT = Path(__file__).parent.parent


def examples(language):
    pages = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
    return [
        code
        for page in pages
        for code in re.findall(rf"```{language}\n(.*?)```", page.read_text(), re.DOTALL)
    ]


def test_python_examples_run(capsys):
    for code in examples("python"):
        exec(code, {})
    assert "strong economy" in capsys.readouterr().out


def test_command_examples_run(firth):
    lines = [line for code in examples("sh") for line in code.splitlines() if re.match(r"firth \w", line)]
    assert lines
    for line in lines:
        status, _, errors = firth(*shlex.split(line, comments=True)[1:])
        assert status == 0, (line, errors)
