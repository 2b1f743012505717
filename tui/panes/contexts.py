"""The Contexts pane's views, in the order that `v` shows them."""

from firth.tui.panes.context_chance import ChancePane
from firth.tui.panes.context_classes import AlignedPane, ClassesPane, NearestPane
from firth.tui.panes.context_tree import TreePane

CONTEXT_VIEWS = (ClassesPane, AlignedPane, NearestPane, TreePane, ChancePane)
