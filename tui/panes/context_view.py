"""What the views of the Contexts pane share: their place in the pane bar, and the keys of the measure."""

from collections.abc import Callable
from functools import partial

from firth.engine.contexts.options import HALF_WEIGHTS, MEASURES, WIDEST, LikenessOptions, MeasureOptions
from firth.engine.query.positions import Window
from firth.tui.actions import Action
from firth.tui.layout import Line
from firth.tui.panes.pane import Analysis, paragraph

_HALF_WEIGHT_STEPS = (HALF_WEIGHTS[0], 1, 2, 3, 4, 6, 8, 12, 24, HALF_WEIGHTS[1])


class ContextView(Analysis):
    title = "Contexts"
    key = "4"

    def empty(self, width: int) -> list[Line]:
        return [[], *paragraph("No lines, so no contexts. Press / for a query, or Backspace.", width)]


def width_actions(change: Callable[..., object], window: Window) -> list[Action]:
    wider = Window(*(min(side, WIDEST) for side in window.resized(1)))
    return [
        Action("]", "Wider contexts", partial(change, window=wider), "[] width"),
        Action("[", "Narrower contexts", partial(change, window=window.resized(-1))),
    ]


def measure_actions(change: Callable[..., object], options: MeasureOptions) -> list[Action]:
    following = MEASURES[(MEASURES.index(options.measure) + 1) % len(MEASURES)]
    now = options.half_weight
    longer = min((step for step in _HALF_WEIGHT_STEPS if step > now), default=now)
    shorter = max((step for step in _HALF_WEIGHT_STEPS if step < now), default=now)
    actions = [
        Action("M", f"The next measure: {following}", partial(change, measure=following), "M measure"),
        *width_actions(change, options.window),
        Action(">", "Longer half-weight: far words count more", partial(change, half_weight=longer)),
        Action("<", "Shorter half-weight: far words count less", partial(change, half_weight=shorter)),
    ]
    if isinstance(options, LikenessOptions):
        explanation = "Ignore the wider passage" if options.topic else "Let the wider passage count"
        actions.append(Action("T", explanation, partial(change, topic=0 if options.topic else None)))
    return actions


def measure_label(options: MeasureOptions) -> str:
    weights = {"none": "plain", "linear": f"linear P{options.half_weight}"}
    parts = [options.measure, options.window.label, weights.get(options.weights, f"P{options.half_weight}")]
    parts += [f"by {options.by}"] * (options.by != "word") + ["class costs"] * (options.costs != "usual")
    return " ".join(parts) + " + topic" * bool(getattr(options, "topic", 0))
