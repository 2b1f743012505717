import itertools
import json

import pytest
from hypothesis import HealthCheck, settings

from firth.engine import open_corpus
from firth.tui.main import main

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=40,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("FIRTH_HOME", str(tmp_path / "home"))
    monkeypatch.setattr("firth.tui.jobs._GRACE", 60)  # so that no test depends on the machine's speed
    monkeypatch.chdir(tmp_path)
    return tmp_path / "home"


@pytest.fixture
def folder(tmp_path):
    """Write texts, given in order or as {name: content}, into a new folder."""
    numbers = itertools.count()

    def write(*texts):
        root = tmp_path / f"texts{next(numbers)}"
        root.mkdir()
        is_named = texts and isinstance(texts[0], dict)
        for name, content in (
            texts[0].items() if is_named else ((f"{n:02}.txt", t) for n, t in enumerate(texts))
        ):
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return root

    return write


@pytest.fixture
def corpus(folder):
    return lambda *texts, **options: open_corpus(folder(*texts), **options)


@pytest.fixture
def firth(capsysbinary):
    """Run the command line, and return its status, output and errors."""

    def run(*words):
        status = main([str(word) for word in words])
        out, err = capsysbinary.readouterr()
        return status, out.decode(), err.decode()

    return run


@pytest.fixture
def firth_json(firth):
    def run(*words):
        status, out, err = firth(*words, "--format", "json")
        assert status == 0, err
        return json.loads(out)

    return run
