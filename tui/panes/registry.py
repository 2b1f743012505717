"""Every pane in the pane bar. Those that share a key are its views, in the order that `v` shows them."""

from firth.tui.panes.collocates import CollocatesPane
from firth.tui.panes.contexts import CONTEXT_VIEWS
from firth.tui.panes.contrast import ContrastPane
from firth.tui.panes.dotplot import DotplotPane
from firth.tui.panes.lines import LinesPane, SentencesPane
from firth.tui.panes.pane import Analysis
from firth.tui.panes.profile import ProfilePane, RelationPane
from firth.tui.panes.senses import ExamplesPane, SensesPane
from firth.tui.panes.spelling import SPELLING_VIEWS
from firth.tui.panes.spread import FieldBarsPane, FitPane, MeasuresPane, TextStripsPane
from firth.tui.panes.typos import TyposPane
from firth.tui.panes.word_classes import SimilarPane, WordClassesPane
from firth.tui.panes.words import BurstinessPane, FrequencyPane, KeywordsPane, PrefixLengthsPane, RepeatsPane

ANALYSES: tuple[type[Analysis], ...] = (
    *(LinesPane, SentencesPane, ExamplesPane, SensesPane),
    CollocatesPane,
    ContrastPane,
    *CONTEXT_VIEWS,
    *(ProfilePane, RelationPane, SimilarPane),
    *(TextStripsPane, FieldBarsPane, FitPane, MeasuresPane),
    *(FrequencyPane, BurstinessPane, KeywordsPane, RepeatsPane, PrefixLengthsPane, WordClassesPane),
    TyposPane,
    DotplotPane,
    *SPELLING_VIEWS,
)
