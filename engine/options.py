"""Options, declared once as the fields of a class.

A declaration gives the command's flag, the browser's form and the command line that repeats a result.
"""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, ClassVar, NamedTuple, Self, TypeVar, cast, dataclass_transform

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
    return cast(T, Option("", default, help, parse, choices, metavar))


def as_text(value: Any) -> str:
    """A value as it would be typed."""
    if isinstance(value, tuple | list):
        return ",".join(map(str, value))
    return "" if value is None else str(value)


def whole_number(text: str) -> int:
    if not text.strip().isdecimal() or len(text) > 18:
        raise ValueError("expected a whole number, 0 or more")
    return int(text)


def count_between(least: int, most: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if text.strip().isdecimal() and least <= whole_number(text) <= most:
            return int(text)
        raise ValueError(f"expected a whole number from {least:,} to {most:,}")

    return parse


def number_between(least: float, most: float) -> Callable[[str], float]:
    def parse(text: str) -> float:
        with suppress(ValueError):
            if least <= (number := float(text)) <= most:
                return int(number) if number.is_integer() else number
        raise ValueError(f"expected a number from {least} to {most}")

    return parse


@dataclass_transform(kw_only_default=True)
class Options:
    """Like a dataclass, whose making would cost every look-up a millisecond a class."""

    _declared: ClassVar[dict[str, Option]] = {}

    def __init_subclass__(cls) -> None:
        own = {
            name: value._replace(name=name) for name, value in vars(cls).items() if isinstance(value, Option)
        }
        inherited = (getattr(base, "_declared", {}).items() for base in cls.__bases__)
        cls._declared = {name: option for options in inherited for name, option in options} | own

    def __init__(self, **values: Any) -> None:
        for name in values.keys() - self._declared.keys():
            raise UsageError(f"there is no option '{name}'; there are {', '.join(self._declared)}")
        for name, declared in self._declared.items():
            setattr(self, name, declared.checked(values[name]) if name in values else declared.default)

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and vars(other) == vars(self)

    @classmethod
    def declared(cls) -> list[Option]:
        return list(cls._declared.values())

    def settings(self) -> dict[str, Any]:
        return dict(vars(self))

    def changes(self) -> dict[str, Any]:
        """The settings that differ from the defaults."""
        return {name: value for name, value in vars(self).items() if value != self._declared[name].default}

    def but(self, **changes: Any) -> Self:
        return type(self)(**vars(self) | changes)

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
