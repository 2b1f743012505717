"""A table whose rows each have a bar."""

from typing import TYPE_CHECKING

import numpy as np

from firth.engine import Corpus, Hits
from firth.engine.options import Options
from firth.engine.table import ArrayTable
from firth.tui.actions import Action
from firth.tui.layout import Line, width_of
from firth.tui.panes.table import TablePane

if TYPE_CHECKING:
    from firth.tui.app import Browser

_EIGHTHS = " ▏▎▍▌▋▊▉"
_LEVELS = "·▁▂▃▄▅▆▇█"


def bar(share: float, width: int) -> str:
    """Anything above nothing shows."""
    eighths = max(round(share * width * 8), share > 0)
    return "█" * (eighths // 8) + _EIGHTHS[eighths % 8].strip()


def sparkline(counts: list[int]) -> str:
    return "".join(_LEVELS[-(-count * 8 // max(*counts, 1))] for count in counts)


class ChartPane(TablePane):
    """Its rows keep their natural order."""

    def __init__(
        self,
        corpus: Corpus,
        hits: Hits | None,
        options: Options,
        table: ArrayTable,
        charted: str,
        names: list[str] | None = None,
        is_logarithmic: bool = False,
    ) -> None:
        super().__init__(corpus, hits, options, table, names or table.names)
        values = table.numbers(charted).astype(np.float64)
        values = np.log1p(values) if is_logarithmic else values
        self.greatest = float(values.max(initial=0)) or 1.0
        self._values = values
        self.sorted_by = None

    def lay_out(self, width: int, height: int) -> None:
        super().lay_out(min(max(width * 3 // 5, 24), 64), height)

    def drawing(self, number: int, width: int) -> Line:
        return [(bar(self._values[number] / self.greatest, width), "plot")]

    def row(self, number: int, width: int) -> Line:
        line = [*super().row(number, width), ("  ", "")]
        return line + self.drawing(number, max(width - width_of(line), 1))

    def actions(self, browser: "Browser") -> list[Action]:
        return [action for action in super().actions(browser) if action.keys == "enter"]
