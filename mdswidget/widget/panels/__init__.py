"""Charts under the plots, shown one at a time. A new panel is a class and a row of this table."""

from mdswidget.widget.panels.panel import Panel
from mdswidget.widget.panels.stress import StressPanel

PANELS: dict[str, type[Panel]] = {
    "stress": StressPanel,
}
