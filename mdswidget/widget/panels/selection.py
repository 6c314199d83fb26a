"""What is this clump? The selected rows, what sets them apart, and a name for them."""

from typing import Any

import pandas as pd
from ipywidgets import HBox, Text

from mdswidget.diagnostics.contrast import contrasting
from mdswidget.errors import counted
from mdswidget.model import Model
from mdswidget.tasks import Work
from mdswidget.widget.layout import reveal, row, styled
from mdswidget.widget.panels.panel import Panel
from mdswidget.widget.panels.text import Table, Words, column

_MOST_ROWS, _MOST_VARIABLES, _MOST_CONTRASTS, _TELLING_COLUMNS = 100, 12, 20, 4
_PICTURE_SIDE = 32


class SelectionPanel(Panel[pd.DataFrame]):
    title, place = "Selection", 70
    question = "Which objects are selected, and what sets them apart from the rest?"

    @classmethod
    def is_listed(cls, model: Model) -> bool:
        return len(model.live.selected) > 0

    def build(self) -> None:
        self.heading, self.rows = Words(), Table()
        self.contrasts, self.words = Table(), Words()
        self.name = Text(placeholder="A name for them", continuous_update=False)
        self.name.on_msg(self.handler(self._submitted))
        self.keep = self.button("Name", "Keep the selection as a variable of this name", self._keep)
        self._named: tuple[str, object] = ("", None)
        self._kept = Words()
        self._naming = row(styled(self.name, "name"), self.keep, self._kept)
        self._apart = column("What sets them apart", self.contrasts, self.words)
        listing = column(self.heading, self.rows, self._naming)
        self.view = styled(HBox([listing, self._apart]), "columns")

    def _submitted(self, _: Text, content: dict[str, Any], buffers: object) -> None:
        if content.get("event") == "submit":
            self._keep()

    def _keep(self) -> None:
        name = self.name.value.strip()
        self.model.name_selection(name)
        self.name.value, self._named = "", (name, self.live.selected)

    def work_inputs(self) -> tuple[object, ...]:
        return self.model.dataset, self.live.selected

    def work(self) -> Work[pd.DataFrame | None]:
        if not len(selected := self.live.selected):
            return None
        return (yield from contrasting(self.model.dataset, selected)).head(_MOST_CONTRASTS)

    def view_inputs(self) -> tuple[object, ...]:
        return self.model.images, self.model.hover

    def draw(self) -> None:
        count = len(self.live.selected)
        some = f"; the first {_MOST_ROWS} are listed" * (count > _MOST_ROWS)
        reveal(self._naming, count)
        reveal(self._apart, count)
        self.heading.say(
            f"{counted(count, 'object')} selected{some}"
            if count
            else "Nothing is selected. Click a point, or draw a lasso round some."
        )
        name, rows = self._named
        self._kept.say(f"“{name}” is now a variable: see Colour." * (rows is self.live.selected))
        self._list_rows()
        self._list_contrasts()

    def _list_rows(self) -> None:
        dataset, images = self.model.dataset, self.model.images
        rows = self.live.selected[:_MOST_ROWS]
        telling = () if self.result is None else self.result.index[:_TELLING_COLUMNS]
        variables = list(dict.fromkeys([*(self.model.hover or ()), *dataset.variables]))
        names = dict.fromkeys([*variables[:_MOST_VARIABLES], *telling])
        columns: list[tuple[Any, list[Any]]] = [
            ("Object", [str(dataset.labels[row]) for row in rows.tolist()])
        ]
        if images is not None:
            columns.append(("", [images.png(row, _PICTURE_SIDE) for row in rows.tolist()]))
        columns += [(name, dataset.variable(name).take(rows).cells.tolist()) for name in names]
        headings, cells = zip(*columns, strict=True)
        self.rows.show(headings, zip(*cells, strict=True))

    def _list_contrasts(self) -> None:
        found, rows = self.result, []
        for each in () if found is None else found.itertuples():
            if pd.isna(each.level):
                rows.append((str(each.Index), each.selected, each.rest, f"{each.effect:+.2f}"))
            else:
                shares = f"{each.selected:.0%}", f"{each.rest:.0%}"
                rows.append((f"{each.Index}: {each.level}", *shares, f"{each.effect:+.2f}"))
        self.contrasts.show(("Feature or variable", "Selected", "Rest", "Effect"), rows)
        meaning = "Means or shares. The effect runs from −1 to 1, and describes; it is not a test."
        self.words.say(meaning if rows else self.status)
