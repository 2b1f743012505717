"""The user's settings file. Only the browser reads it, so that a command means the same to everyone."""

import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from firth.engine import InputError, UsageError, home
from firth.engine.options import Options
from firth.engine.query.tree import SearchOptions
from firth.tui.actions import Action
from firth.tui.panes.registry import ANALYSES

O = TypeVar("O", bound=Options)  # noqa: E741

THEMES = ("dark", "light", "plain")
_KEY = re.compile(
    r"\S|f\d\d?|ctrl\+[abd-gklnorstuvwxyz]|(?:page)?(?:up|down)|left|right|space|tab|home|end|delete|enter|backspace"
)


def _usual_theme() -> str:
    """Many terminals name their background's colour in COLORFGBG."""
    return "light" if os.environ.get("COLORFGBG", "").rpartition(";")[2] in ("7", "15") else "dark"


class Settings(NamedTuple):
    theme: str
    citations: Path
    keys: Mapping[str, str]  # the user's key for each usual one
    defaults: Mapping[str, Mapping[str, Any]]  # by pane

    def applied(self, section: str, options: O) -> O:
        """The options with the user's defaults, as far as they have any of those names."""
        own = self.defaults.get(section.lower(), {})
        return options.but(**{name: value for name, value in own.items() if name in options.settings()})

    def rebound(self, actions: Sequence[Action]) -> list[Action]:
        """An action keeps its usual keys too, unless one has been given to another."""

        def rebind(action: Action) -> Action:
            usual = action.keys.split()
            keys = [
                *filter(None, map(self.keys.get, usual)),
                *(k for k in usual if k not in self.keys.values()),
            ]
            key, space, label = action.hint.partition(" ")
            hint = self.keys.get(key, key) + space + label
            return action._replace(keys=" ".join(keys), hint=hint if keys else "")

        return list(map(rebind, actions)) if self.keys else list(actions)


def settings_file() -> Path:
    return home.folder("settings") / "settings.toml"


def read_settings() -> Settings:
    sections: dict[str, list[Options]] = {"search": [SearchOptions()]}  # what each table may set
    for pane in ANALYSES:
        sections.setdefault(pane.title.lower(), []).append(pane.default_options)
    path = settings_file()
    try:
        given = _parsed(path) if path.exists() else {}
        theme, citations = given.pop("theme", _usual_theme()), given.pop("citations", None)
        if (theme := str(theme).lower()) not in THEMES:
            raise UsageError(f"the theme is one of {', '.join(THEMES)}")
        if not isinstance(citations, str | None):
            raise UsageError("citations is a file's name, in quotation marks")
        for name, table in given.items():
            if name not in ("keys", *sections) or not isinstance(table, dict):
                raise UsageError(f"'{name}' is no setting; the tables are keys, {', '.join(sections)}")
        keys = given.pop("keys", {})
        for key in (*keys, *keys.values()):
            if not isinstance(key, str) or not _KEY.fullmatch(key):
                raise UsageError(
                    f'\'{key}\' is no key that can be bound; write one like "x", "f2" or "ctrl+e"'
                )
        defaults = {name: _checked(name, table, sections[name]) for name, table in given.items()}
    except UnicodeError:
        raise InputError(f"{path} is not UTF-8; save it again in that encoding") from None
    except (ValueError, UsageError) as error:
        raise InputError(f"{path}: {error}") from None
    file = path.parent / Path(citations).expanduser() if citations else home.folder("state") / "citations.txt"
    return Settings(theme, file, keys, defaults)


def _parsed(path: Path) -> dict[str, Any]:
    import tomllib

    return tomllib.loads(path.read_bytes().decode("utf-8-sig"))


def _checked(section: str, table: Mapping[str, Any], views: Sequence[Options]) -> dict[str, Any]:
    values = {name.replace("-", "_"): value for name, value in table.items()}
    for name, value in values.items():
        declared = [option for view in views for option in view.declared() if option.name == name]
        if not declared:
            known = ", ".join(dict.fromkeys(option.name for view in views for option in view.declared()))
            raise UsageError(f"[{section}] has no option '{name}'; it has {known}")
        for option in declared:
            if option.is_switch and not isinstance(value, bool):
                raise UsageError(f"{name} is true or false, with no quotation marks")
            option.checked(value)
    return values
