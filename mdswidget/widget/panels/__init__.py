"""Charts under the plots, shown one at a time. A new panel is a class and a row of this table."""

from mdswidget.widget.panels.compare import ComparePanel
from mdswidget.widget.panels.interpret import InterpretPanel
from mdswidget.widget.panels.minima import MinimaPanel
from mdswidget.widget.panels.neighbours import NeighboursPanel
from mdswidget.widget.panels.panel import Panel
from mdswidget.widget.panels.scree import ScreePanel
from mdswidget.widget.panels.stress import StressPanel

PANELS: dict[str, type[Panel]] = {
    "stress": StressPanel,
    "scree": ScreePanel,
    "neighbours": NeighboursPanel,
    "compare": ComparePanel,
    "minima": MinimaPanel,
    "interpret": InterpretPanel,
}
