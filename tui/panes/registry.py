"""Every pane in the pane bar. Those that share a key are its views, in the order that `v` shows them."""

from firth.tui.panes.collocates import CollocatesPane
from firth.tui.panes.context_chance import ChancePane
from firth.tui.panes.context_classes import AlignedPane, ClassesPane, NearestPane
from firth.tui.panes.context_tree import TreePane
from firth.tui.panes.contrast import ContrastPane
from firth.tui.panes.corrections import CorrectionsPane
from firth.tui.panes.dotplot import DotplotPane
from firth.tui.panes.draft_tokens import PredictionsPane, TagsPane
from firth.tui.panes.forms import FormsPane
from firth.tui.panes.lines import LinesPane, SentencesPane
from firth.tui.panes.pane import Analysis
from firth.tui.panes.profile import ProfilePane, RelationPane
from firth.tui.panes.senses import ExamplesPane, SensesPane
from firth.tui.panes.spread import FieldBarsPane, FitPane, MeasuresPane, TextStripsPane
from firth.tui.panes.typos import TyposPane
from firth.tui.panes.word_classes import SimilarPane, WordClassesPane
from firth.tui.panes.words import BurstinessPane, FrequencyPane, KeywordsPane, PrefixLengthsPane, RepeatsPane

ANALYSES: tuple[type[Analysis], ...] = (
    *(LinesPane, SentencesPane, FormsPane, ExamplesPane, SensesPane),
    CollocatesPane,
    ContrastPane,
    *(ClassesPane, AlignedPane, NearestPane, TreePane, ChancePane),
    *(ProfilePane, RelationPane, SimilarPane),
    *(TextStripsPane, FieldBarsPane, FitPane, MeasuresPane),
    *(FrequencyPane, BurstinessPane, KeywordsPane, RepeatsPane, PrefixLengthsPane),
    *(WordClassesPane, TyposPane),
    DotplotPane,
    *(CorrectionsPane, TagsPane, PredictionsPane),
)
