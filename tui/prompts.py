"""The dialogs that narrow lines, set options and export."""

import re
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from firth.engine import Hits, UsageError
from firth.engine.export import FORMATS, export, format_of
from firth.engine.options import Option, as_text, whole_number
from firth.engine.query.positions import parse_window
from firth.engine.query.steps import UNITS, Inside, Near, parse_reach
from firth.tui.layout import counted
from firth.tui.panes.pane import Analysis
from firth.tui.widgets.dialogs import Field, Form

if TYPE_CHECKING:
    from firth.tui.app import Browser


def _reach(text: str) -> tuple[int, int]:
    if reach := parse_reach(re.sub(r"\s*(?:\.\.|[-–]|\s)\s*", "..", text)):
        return reach
    try:
        offsets = parse_window(text).offsets
    except ValueError:
        raise UsageError("where: expected a position such as R1, L5..R5, node or sentence") from None
    return offsets[0], offsets[-1]


def filter_form(browser: "Browser", hits: Hits) -> Form:
    def submit(values: dict[str, str]) -> None:
        query, where, absent = values["word"], values["where"], values["keep"] == "without it"
        step = Inside(query, where, absent) if where in UNITS else Near(query, *_reach(where), absent)
        hits.parse_filter(query)
        browser.narrow(partial(hits.then, step))

    fields = [
        Field("word", "", "A word, a phrase or any other query."),
        Field(
            "where",
            "L5..R5",
            "L1 is just before the node, R1 just after, L5..R5 five either side; or node, or sentence.",
        ),
        Field(
            "keep", "with it", "Keep the lines that have it there, or the others.", ["with it", "without it"]
        ),
    ]
    return Form("Filter the lines", fields, submit)


def sample_form(browser: "Browser", hits: Hits) -> Form:
    def submit(values: dict[str, str]) -> None:
        try:
            size, seed = whole_number(values["lines"]), whole_number(values["seed"])
        except ValueError as error:
            raise UsageError(str(error)) from None
        browser.narrow(partial(hits.sample, size, seed))

    fields = [
        Field("lines", str(min(100, len(hits))), f"How many of the {counted(len(hits), 'line')} to draw."),
        Field("seed", "0", "The same seed draws the same lines, and a larger sample includes a smaller."),
    ]
    return Form("Draw a random sample", fields, submit)


def _field(option: Option, value: Any) -> Field:
    name, text = option.name.replace("_", " "), option.help[0].upper() + option.help[1:] + "."
    if option.is_switch:
        return Field(name, "yes" if value else "no", text, ["no", "yes"])
    if option.choices and option.default is None:
        return Field(name, value or "no", option.help, ["no", *option.choices])
    return Field(name, as_text(value), text, option.choices)


def _value(option: Option, text: str) -> Any:
    if option.is_switch:
        return text == "yes"
    return None if option.choices and text == "no" else option.checked(text)


def options_form(browser: "Browser") -> Form:
    pane = browser.place.pane
    groups = [(pane.options, pane.hidden_options)] if isinstance(pane, Analysis) else []
    groups.append((browser.search_options, ()))
    options = [
        {o: getattr(group, o.name) for o in group.declared() if o.name not in hidden}
        for group, hidden in groups
    ]

    def submit(values: dict[str, str]) -> None:
        chosen = [{o.name: _value(o, values[o.name.replace("_", " ")]) for o in group} for group in options]
        browser.configure(search=chosen.pop(), **(chosen[0] if chosen else {}))

    return Form(
        "Options", [_field(option, value) for group in options for option, value in group.items()], submit
    )


def export_form(browser: "Browser", pane: Analysis) -> Form:
    def submit(values: dict[str, str]) -> None:
        path = Path(values["file"]).expanduser().absolute()
        if not format_of(path):
            raise UsageError(f"End the name with one of .{' .'.join(FORMATS)}")
        if not path.parent.is_dir():
            raise UsageError(f"There is no folder {path.parent}")
        if path.exists() and values["overwrite"] == "no":
            raise UsageError("That file exists. Choose another name, or set overwrite to yes.")

        def write() -> str:
            table = pane.table()
            assert table is not None
            export(table, path, overwrite=values["overwrite"] == "yes")
            return f"Wrote {counted(len(table), 'row')} to {values['file']}"

        browser.exports.start(write, browser.say, browser.fail)

    stem = re.sub(r"\W+", "-", pane.hits.query.text).strip("-")[:40]
    fields = [
        Field(
            "file",
            "-".join(filter(None, [stem, pane.title.lower()])) + ".csv",
            f"All {counted(len(pane), 'row')}, as .{' .'.join(FORMATS)}. The folder is {Path.cwd()}",
        ),
        Field("overwrite", "no", "Whether to replace a file of that name.", ["no", "yes"]),
    ]
    return Form("Export the table", fields, submit)
