"""Shell completion."""

import os
from argparse import Namespace
from collections.abc import Mapping
from typing import Any

from firth.engine import list_corpora
from firth.tui.commands.arguments import Parser
from firth.tui.commands.command import Command


def declare(parser: Parser) -> None:
    parser.add_argument("shell", choices=("bash", "zsh", "fish"), metavar="bash|zsh|fish")


def print_script(arguments: Namespace) -> None:
    from argcomplete.shell_integration import shellcode

    print(shellcode(["firth"], shell=arguments.shell))


def complete(commands: Mapping[str, Command], browser: Parser) -> None:
    """Answer the shell, and exit."""
    from argcomplete.completers import FilesCompleter
    from argcomplete.finders import CompletionFinder

    words = os.environ["COMP_LINE"][: int(os.environ["COMP_POINT"])].split(" ")
    command = commands.get(words[1]) if len(words) > 2 else None
    parser = command.parser(after_name=True) if command else browser

    def corpora(prefix: str, **_: Any) -> list[str]:
        names = [*([] if command else commands), *(listing.name for listing in list_corpora())]
        return [*names, *FilesCompleter()(prefix)]

    for action in parser._actions:
        choices = str(action.metavar).split("|")
        if action.metavar in ("CORPUS", "NAME") and not action.option_strings:
            action.completer = corpora  # type: ignore[attr-defined]
        elif len(choices) > 1:
            action.choices = choices
    CompletionFinder()(parser, always_complete_options=False)
