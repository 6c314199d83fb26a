"""What does it mean? Which way up to put the map, and the points and pairs not to trust."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from ipywidgets import HBox, Select

from mdswidget.diagnostics.orientation import ROTATIONS
from mdswidget.diagnostics.pair_tables import WorstPairs
from mdswidget.diagnostics.structure import least
from mdswidget.errors import InputError
from mdswidget.layers.words import length_text
from mdswidget.tasks import Update, Work
from mdswidget.widget.layout import reveal, row, styled
from mdswidget.widget.panels.panel import MOST_FITTED, Panel
from mdswidget.widget.panels.text import Menu, Words, column
from mdswidget.widget.switches import Switches

_LISTED, _MOST_PLACED = 7, 20_000
_TOOLTIPS = {
    "principal": "Put the widest direction across",
    "varimax": "Choose axes that the points lie close to",
    "promax": "Varimax, with oblique axes drawn over it",
}

type Rows = tuple[int, ...]


@dataclass(frozen=True)
class Worst:
    """The entries of the two lists: each has its text, and the rows that it stands for."""

    points: list[tuple[str, Rows]]
    pairs: list[tuple[str, Rows]]
    distances: dict[Rows, str]
    """For each pair, its given and fitted distances in words."""


class InterpretPanel(Panel[Worst]):
    title, place = "Interpret", 50
    question = "What do the directions mean, and which points and pairs fit worst?"

    def build(self) -> None:
        model = self.model
        turns = [
            self.button(how.capitalize(), _TOOLTIPS[how], partial(model.rotate, how, wait=False))
            for how in ROTATIONS
        ]
        self.known = self.button(
            "Onto known places",
            "Procrustes rotation, with its residuals",
            lambda: self.live.later(self._align),
        )
        self.towards = self.watched(Menu(description="Towards"), self._turn_towards)
        self.hint = Words("To lay it on known coordinates (Procrustes), call w.align(places).")
        self.points = self.watched(Select(rows=_LISTED), self._select)
        self.pairs = self.watched(Select(rows=_LISTED), self._select)
        self.pair_words, self.words = Words(), Words()
        self.leave_out = self.button(
            "Leave out this pair", "Fit without this one dissimilarity", self._leave_out
        )
        self.bring_back = self.button("Bring pairs back", "Fit every pair again", self._bring_back)
        orientation = column(
            "Turn the map; no distance changes",
            styled(row(*turns, self.known), "chips"),
            row(self.towards),
            Switches(model, panel="interpret"),
            self.hint,
        )
        actions = styled(row(self.leave_out, self.bring_back), "chips")
        worst_points = column("Worst points, by share of stress", self.points, self.words)
        worst_pairs = column("Worst pairs", self.pairs, self.pair_words, actions)
        self.view = styled(HBox([orientation, worst_points, worst_pairs]), "columns")

    def _align(self) -> None:
        self.model.align(self.model.target)
        self.model.overlay_set.aligned()

    def _turn_towards(self, chosen: tuple[Any, ...]) -> None:
        for name in chosen:
            self.model.rotate(self.model.dataset.variable(name), wait=False)

    def _select(self, rows: Rows | None) -> None:
        if rows is not None:
            self.live.selected = np.array(rows)
            self.model.focus.chosen_pair = (rows[0], rows[1]) if len(rows) == 2 else None

    def _leave_out(self) -> None:
        if pair := self.model.focus.chosen_pair:
            self.live.leave_out(pairs=[pair])
            self.model.selected = []

    def _bring_back(self) -> None:
        self.live.bring_back(pairs=self.live.problem.settings.omitted_pairs)

    def work_inputs(self) -> tuple[object, ...]:
        return self.live.inputs

    def work(self) -> Work[Worst]:
        problem, labels = self.live.problem, self.model.dataset.labels
        if len(problem.rows) > MOST_FITTED or problem.dataset.n > _MOST_PLACED:
            raise InputError(
                f"These lists are slow for more than {MOST_FITTED:,} fitted objects, or "
                f"{_MOST_PLACED:,} in all. From code, use w.solution.worst_points() and "
                "worst_pairs()."
            )
        solution = self.live.solution
        shares = solution.point_stress
        points: list[tuple[str, tuple[int, ...]]] = [
            (f"{shares[row]:.1%}  {labels[row]}", (row,))
            for row in least(-shares, _LISTED).tolist()
        ]
        yield Update("Finding the worst pairs", 0)
        found = yield from WorstPairs(solution.measures, _LISTED).work()
        worst = Worst(points, [], {})
        for (i, j), pair in zip(found.ends.tolist(), found.to_frame().itertuples(), strict=True):
            way = "far" if pair.residual > 0 else "near"
            worst.pairs.append((f"{pair.share:.1%}  {labels[i]}–{labels[j]}, too {way}", (i, j)))
            worst.distances[i, j] = self._distances(pair)
        return worst

    def _distances(self, pair: Any) -> str:
        method = self.live.problem.method
        unit = f" {self.model.unit}" if self.model.unit and method.keeps_unit else ""
        given, fitted, due = map(length_text, (pair.dissimilarity, pair.distance, pair.disparity))
        source = "through the graph" if method.uses_graph else "in the data"
        target = f", where the fitted line has {due}" * (due != given)
        return f"{given}{unit} {source}; {fitted} on the map{target}."

    def view_inputs(self) -> tuple[object, ...]:
        return self.live.selected, self.model.focus.chosen_pair, self.model.target is None

    def draw(self) -> None:
        model, problem = self.model, self.live.problem
        numeric = [name for name, each in model.dataset.variables.items() if each.is_numeric]
        names = dict.fromkeys([*numeric, *(model.dataset.feature_names or ())])
        self.towards.offer("a variable…", names)
        reveal(self.towards, names)
        reveal(self.known, model.target is not None)
        reveal(self.hint, model.target is None)
        reveal(self.leave_out, model.focus.chosen_pair)
        reveal(self.bring_back, problem.settings.omitted_pairs)
        self.words.say(str(self.task.error or ""))
        # The old lists stay while the map moves, or they would blink at every drag.
        if (worst := self.result) is None:
            self.pair_words.say()
            return
        point = tuple(self.live.selected[:2].tolist())
        for listing, entries, chosen in (
            (self.points, worst.points, point),
            (self.pairs, worst.pairs, model.focus.chosen_pair),
        ):
            if list(listing.options) != entries:
                listing.index = None
                listing.options = entries
            listing.value = next((rows for _, rows in entries if rows == chosen), None)
        self.pair_words.say(worst.distances.get(self.pairs.value, ""))
