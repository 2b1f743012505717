"""Options, declared once as dataclass fields.

A declaration gives the command's flag, the browser's form and the command line that repeats a result.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, fields, replace
from typing import Any, NamedTuple, Self, TypeVar

from firth.engine.errors import UsageError

T = TypeVar("T")


class Option(NamedTuple):
    name: str
    default: Any
    help: str
    parse: Callable[[str], Any]
    choices: tuple[str, ...]
    metavar: str | None

    @property
    def flag(self) -> str:
        return "--" + self.name.replace("_", "-")

    @property
    def is_switch(self) -> bool:
        return self.default is False

    def checked(self, value: Any) -> Any:
        """The value, typed or given as text, in its standard form."""
        if self.is_switch:
            return bool(value)
        if value is None or value == "":
            return self.default
        text = as_text(value)
        try:
            if self.choices and text not in self.choices:
                raise ValueError(f"choose from {', '.join(self.choices)}")
            return self.parse(text)
        except ValueError as error:
            raise UsageError(f"{self.flag} {text}: {error}") from None


def option(
    default: T,
    help: str,
    parse: Callable[[str], T] | type[str] = str,
    choices: tuple[str, ...] = (),
    metavar: str | None = None,
) -> T:
    """Declare a field of an `Options` class. `parse` says what it expected in a ValueError."""
    return field(default=default, metadata={"declared": (help, parse, choices, metavar)})


def as_text(value: Any) -> str:
    """A value as it would be typed."""
    if isinstance(value, tuple | list):
        return ",".join(map(str, value))
    return "" if value is None else str(value)


def whole_number(text: str) -> int:
    if not text.strip().isdecimal() or len(text) > 18:
        raise ValueError("expected a whole number, 0 or more")
    return int(text)


@dataclass(frozen=True)
class Options:
    def __post_init__(self) -> None:
        for declared in self.declared():
            value = getattr(self, declared.name)
            if value is not declared.default:
                object.__setattr__(self, declared.name, declared.checked(value))

    @classmethod
    def declared(cls) -> list[Option]:
        return [Option(item.name, item.default, *item.metadata["declared"]) for item in fields(cls)]

    def settings(self) -> dict[str, Any]:
        return {item.name: getattr(self, item.name) for item in fields(self)}

    def changes(self) -> dict[str, Any]:
        """The settings that differ from the defaults."""
        return {
            item.name: value for item in fields(self) if (value := getattr(self, item.name)) != item.default
        }

    def but(self, **changes: Any) -> Self:
        return replace(self, **changes)

    def arguments(self) -> list[str]:
        """The flags that set these options, where they differ from the defaults."""
        words: list[str] = []
        changes = self.changes()
        for declared in self.declared():
            if declared.name in changes:
                value = as_text(changes[declared.name])
                words += [declared.flag] if declared.is_switch else flagged(declared.flag, value)
        return words


def flagged(flag: str, value: str) -> list[str]:
    """A flag and its value, joined if the value could pass for a flag."""
    return [f"{flag}={value}"] if value.startswith("-") else [flag, value]
