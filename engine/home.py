"""Where firth stores things: the platform's user folders, or all under FIRTH_HOME."""

import os
from pathlib import Path
from typing import Literal

SAMPLES = ("genesis", "novels", "speeches")


def folder(kind: Literal["cache", "corpora", "state", "settings"]) -> Path:
    if home := os.environ.get("FIRTH_HOME"):
        return Path(home).expanduser().absolute() / ("" if kind == "settings" else kind)
    import platformdirs

    if kind == "settings":
        return platformdirs.user_config_path("firth", appauthor=False)
    if kind == "cache":
        return platformdirs.user_cache_path("firth", appauthor=False) / "indexes"
    return platformdirs.user_data_path("firth", appauthor=False) / kind


def create(kind: Literal["cache", "corpora", "state"]) -> Path:
    """The folder, made private: an index holds its texts whole."""
    path = folder(kind)
    path.mkdir(mode=0o700, parents=True, exist_ok=True)
    return path


def sample_path(name: str) -> Path:
    from firth import sample_corpora

    return Path(sample_corpora.__file__).absolute().parent / name
