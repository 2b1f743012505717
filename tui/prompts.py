"""The dialogs that narrow lines, set options and export."""

import os
import re
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from firth.engine import Hits, UsageError
from firth.engine.options import Option, as_text, whole_number
from firth.engine.query.positions import parse_window
from firth.engine.query.steps import UNITS, Inside, Near, Sample, parse_reach
from firth.tui.layout import counted
from firth.tui.panes.pane import Analysis
from firth.tui.panes.registry import ANALYSES
from firth.tui.widgets.dialogs import Field, Form

if TYPE_CHECKING:
    from firth.tui.app import Browser


_MAIN_OPTIONS = ("window", "n", "against")  # which a form lists first


def _reach(text: str) -> tuple[int, int]:
    if reach := parse_reach(re.sub(r"\s*(?:\.\.|[-–]|\s)\s*", "..", text)):
        return reach
    try:
        offsets = parse_window(text).offsets
    except ValueError:
        raise UsageError(
            "where: expected a position such as R1, L5..R5, node, sentence or document"
        ) from None
    return offsets[0], offsets[-1]


def filter_form(browser: "Browser", hits: Hits) -> Form:
    def submit(values: dict[str, str]) -> None:
        query, where, absent = values["word"], values["where"], values["keep"] == "without it"
        step = Inside(query, where, absent) if where in UNITS else Near(query, *_reach(where), absent)
        hits.parse_filter(query)
        browser.route.narrow(partial(hits.then, step))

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
        browser.route.narrow(partial(hits.retaking, Sample, Sample(size, seed)))

    drawn = next((step for step in reversed(hits.steps) if isinstance(step, Sample)), None)
    if drawn:
        size = Field("lines", str(2 * drawn.size), f"A new size for the sample of {drawn.size:,}.")
    else:
        size = Field(
            "lines", str(min(100, len(hits))), f"How many of the {counted(len(hits), 'line')} to draw."
        )
    same = "The same seed draws the same lines, and a larger sample includes a smaller."
    fields = [size, Field("seed", str(drawn.seed if drawn else 0), same)]
    return Form("Draw a random sample", fields, submit)


def _field(option: Option, value: Any) -> Field:
    name, text = option.name.replace("_", " "), option.help[0].upper() + option.help[1:] + "."
    if option.is_switch:
        return Field(name, "yes" if value else "no", text, ["no", "yes"])
    if option.choices and option.default is None:
        return Field(name, value or "no", text, ["no", *option.choices])
    return Field(name, as_text(value), text, option.choices)


def _value(option: Option, text: str) -> Any:
    if option.is_switch:
        return text == "yes"
    return None if option.choices and text == "no" else option.checked(text)


def options_form(browser: "Browser", only: Sequence[str]) -> Form:
    """The pane's options and then those of the search, or only some of the pane's."""
    pane, search = browser.place.pane, browser.route.search_options
    own: dict[Option, Any] = {}
    if isinstance(pane, Analysis):
        declared = {o.name: o for o in pane.options.declared() if o.name not in pane.hidden_options}
        names = only or sorted(declared, key=lambda name: name not in _MAIN_OPTIONS)
        own = {declared[name]: getattr(pane.options, name) for name in names}
    is_searching = not only and (not isinstance(pane, Analysis) or pane.needs_hits)
    options = [own, {o: getattr(search, o.name) for o in search.declared() if is_searching}]

    if not any(options):
        raise UsageError("This view has no options.")

    def submit(values: dict[str, str]) -> None:
        chosen = [{o.name: _value(o, values[o.name.replace("_", " ")]) for o in group} for group in options]
        browser.route.configure(search=chosen.pop(), **chosen[0])

    return Form(
        "Options", [_field(option, value) for group in options for option, value in group.items()], submit
    )


def export_form(browser: "Browser", pane: Analysis) -> Form:
    formats = ", ".join(f".{format}" for format in pane.export_formats)

    def submit(values: dict[str, str]) -> None:
        path, overwrite = Path(os.path.expanduser(values["file"])).absolute(), values["overwrite"] == "yes"  # noqa: PTH111
        if path.suffix[1:].lower() not in pane.export_formats:
            raise UsageError(f"End the name with {formats}")
        if not path.parent.is_dir():
            raise UsageError(f"There is no folder {path.parent}")
        if path.exists() and not overwrite:
            raise UsageError("That file exists. Choose another name, or set overwrite to yes.")
        browser.exports.start(
            lambda: f"Wrote {pane.export(path, overwrite)} to {values['file']}", browser.say, browser.fail
        )

    subject = pane.hits.query.text if pane.hits is not None and pane.needs_hits else pane.corpus.name
    is_first_view = type(pane) is next(view for view in ANALYSES if view.key == pane.key)
    view = pane.title.lower() if is_first_view else pane.view
    stem = re.sub(r"\W+", "-", f"{subject[:40]} {view}").strip("-")
    kinds = formats.replace(".json,", ".json*,").replace(".md, .xlsx", ".md*, .xlsx* (* with the settings)")
    fields = [
        Field(
            "file", f"{stem}.{pane.export_formats[0]}", f"All of it, as {kinds}. The folder is {Path.cwd()}"
        ),
        Field("overwrite", "no", "Whether to replace a file of that name.", ["no", "yes"]),
    ]
    return Form("Export", fields, submit)
