"""The language-model commands."""

from firth.tui.commands.command import Command

LANGUAGE_COMMANDS: list[Command] = []
