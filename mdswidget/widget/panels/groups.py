"""Do the groups differ? PERMANOVA, its pairs, and the test of dispersion that belongs beside it."""

from typing import Any

from ipywidgets import HBox

from mdswidget.diagnostics.group_tests import GroupTests
from mdswidget.model import Model
from mdswidget.tasks import Work
from mdswidget.widget.layout import reveal, row, styled
from mdswidget.widget.panels.panel import Obstacle, Panel, too_large
from mdswidget.widget.panels.text import Menu, Table, Words, column, p_text
from mdswidget.widget.switches import Switches

_PERMUTATIONS, _MOST_PAIRS = 999, 100


class GroupsPanel(Panel[GroupTests]):
    title, place = "Groups", 60
    question = "Do the groups differ (PERMANOVA), and in place or in spread (PERMDISP)?"

    @classmethod
    def obstacle(cls, model: Model) -> Obstacle | None:
        if not model.dataset.offered_variables:
            return Obstacle(
                "There is no variable to group the objects by. Give a table as variables=, or "
                "select some points and name them under Selection."
            )
        return too_large(model, "Each permutation passes over all pairs", "solution.permanova")

    @classmethod
    def is_listed(cls, model: Model) -> bool:
        return bool(model.dataset.offered_variables)

    def build(self) -> None:
        self.variable = self.watched(Menu(description="Variable"), self._color_by)
        self.overall, self.pairs, self.words = Table(), Table(), Words()
        self._by_pairs = column("By pairs, with Holm's correction", self.pairs)
        title = f"On the dissimilarities, not the map; {_PERMUTATIONS} permutations"
        controls = row(self.variable, Switches(self.model, panel="groups"))
        tests = column(title, controls, self.overall, self.words)
        self.view = styled(HBox([tests, self._by_pairs]), "columns")

    def _color_by(self, chosen: tuple[Any, ...]) -> None:
        self.model.color = chosen[0] if chosen else None

    @property
    def _in_use(self) -> Any:
        """The variable that gives the colours, or else the shapes; or None."""
        names = self.model.dataset.offered_variables
        return next((name for name in (self.model.color, self.model.shape) if name in names), None)

    def work_inputs(self) -> tuple[object, ...]:
        problem = self.live.problem
        out = problem.settings.omitted_points, problem.settings.omitted_pairs
        return problem.dataset, out, self._in_use

    def work(self) -> Work[GroupTests | None]:
        if self._in_use is None:
            return None
        return (yield from GroupTests(self.live.problem, self._in_use, _PERMUTATIONS).work())

    def draw(self) -> None:
        self.variable.offer("choose one…", self.model.dataset.offered_variables, self._in_use)
        tests, pairs = self.result, []
        rows: list[tuple[Any, ...]] = []
        if tests and (found := tests.permanova) is not None:
            rows.append(
                ("PERMANOVA", int(found["df"]), found["F"], found["r2"], p_text(found["p"]))
            )
        if tests and (found := tests.dispersion) is not None:
            rows.append(("Dispersion (PERMDISP)", None, found["F"], None, p_text(found["p"])))
        if tests and tests.pairs is not None:
            listed = tests.pairs.sort_values("p_adjusted", kind="stable").head(_MOST_PAIRS)
            pairs = [
                (f"{x.first} – {x.second}", x.F, x.r2, p_text(x.p), p_text(x.p_adjusted))
                for x in listed.itertuples()
            ]
        self.overall.show(("Test", "df", "F", "R²", "p"), rows)
        self.pairs.show(("Groups", "F", "R²", "p", "adjusted p"), pairs)
        reveal(self._by_pairs, pairs)
        self.words.say(*(tests.sentence, *tests.notes) if tests else [self.status])
