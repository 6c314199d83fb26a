"""What does it mean? Which way up to put the map, and the points and pairs not to trust."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING, Any

from ipywidgets import Button, Dropdown, HBox, Select, VBox

from mdswidget.diagnostics.orientation import ROTATIONS
from mdswidget.diagnostics.structure import least
from mdswidget.diagnostics.worst import WorstPairs
from mdswidget.widget.component import is_quick_by_point
from mdswidget.widget.layout import remark, reveal, row, styled
from mdswidget.widget.panels.panel import Panel
from mdswidget.widget.parts import Same

if TYPE_CHECKING:
    from mdswidget.widget.explorer import Explorer

_LISTED, _MOST_VARIABLES = 7, 200
_TOOLTIPS = {
    "principal": "Put the widest direction across",
    "varimax": "Choose axes that the points lie close to",
    "promax": "Varimax, with oblique axes drawn over it",
}
Entries = list[tuple[str, tuple[int, ...]]]


def _column(title: str, *children: Any) -> VBox:
    return styled(VBox([styled(remark(title), "column-title"), *children]), "column")


class InterpretPanel(Panel):
    title = "Interpret"

    def __init__(self, explorer: Explorer) -> None:
        super().__init__(explorer)
        turns = [
            self._button(how.capitalize(), _TOOLTIPS[how], partial(explorer.rotate, how))
            for how in ROTATIONS
        ]
        self.known = self._button("Onto known places", "Procrustes, with residuals", self._align)
        self.towards = Dropdown(description="Towards")
        self.towards.observe(self.callback(self._turn_towards), "value")
        self.hint = remark("To lay it on known coordinates, call w.align(places).")
        self.points, self.pairs = Select(rows=_LISTED), Select(rows=_LISTED)
        self._entries: dict[Select, Entries] = {self.points: [], self.pairs: []}
        for listing in self._entries:
            listing.observe(self.callback(self._select), "value")
        self._worst = [
            _column("Worst points, by share of stress", self.points),
            _column("Worst pairs", self.pairs),
        ]
        switches = map(explorer.layers.switch, ("vectors", "residuals", "shares"))
        orientation = _column(
            "Turn the map; no distance changes",
            styled(row(*turns, self.known), "chips"),
            row(self.towards),
            styled(row(*switches), "chips"),
            self.hint,
        )
        self.view = styled(HBox([orientation, *self._worst]), "columns")

    def _button(self, name: str, tooltip: str, act: Callable[[], None]) -> Button:
        def clicked(_: Button) -> None:
            # A turn finishes pending work first, which a click must not wait for.
            if self.live.settled:
                act()

        button = Button(description=name, tooltip=tooltip)
        button.on_click(self.callback(clicked))
        return button

    def _align(self) -> None:
        self.explorer.align(self.explorer.target)
        self.explorer.layers.turn("residuals", True)

    def _turn_towards(self, change: Any) -> None:
        if change.new:
            self.towards.index = 0
            if self.live.settled:
                self.explorer.rotate(self.explorer.variable(change.new[0]))

    def _select(self, change: Any) -> None:
        if change.new is not None:
            labels = self.live.problem.dataset.labels
            self.explorer.selected = [labels[row] for row in change.new]

    def subject(self) -> object:
        return self.live.problem, self.live.revision

    def work(self) -> Iterator[object]:
        if not is_quick_by_point(self.live.problem):
            return
        solution, labels = self.live.solution, self.live.problem.dataset.labels
        shares = solution.point_stress
        self._entries[self.points] = [
            (f"{shares[row]:.1%}  {labels[row]}", (row,))
            for row in least(-shares, _LISTED).tolist()
        ]
        worst = WorstPairs(solution.measures, _LISTED)
        yield from worst.working()
        table = worst.to_frame()
        self._entries[self.pairs] = [
            (f"{share:.1%}  {labels[i]}–{labels[j]}, too {'far' if over > 0 else 'near'}", (i, j))
            for (i, j), share, over in zip(
                worst.ends.tolist(), table["share"], table["residual"], strict=True
            )
        ]

    def showing(self) -> object:
        explorer = self.explorer
        given = Same(explorer.variables), Same(explorer.target)
        return self.live.problem, Same(self.live.selected), given

    def refresh(self) -> None:
        explorer, selected = self.explorer, set(self.live.selected[:3].tolist())
        for column in self._worst:
            reveal(column, is_quick_by_point(self.live.problem))
        for listing, entries in self._entries.items():
            chosen = next((rows for _, rows in entries if set(rows) == selected), None)
            if list(listing.options) != entries:
                listing.index = None
                listing.options = entries
            listing.value = chosen
        # Names are wrapped, since any value at all may name a column.
        names = explorer.variable_names[:_MOST_VARIABLES]
        options = (("a variable…", ()), *((str(name), (name,)) for name in names))
        if self.towards.options != options:
            self.towards.options, self.towards.index = options, 0
        reveal(self.towards, names)
        reveal(self.known, explorer.target is not None)
        reveal(self.hint, explorer.target is None)
