from functools import cached_property
from math import inf
from typing import Any, Self

from mdswidget.tasks import Task, Work


class Study:
    def work(self) -> Work[Any]:
        raise NotImplementedError

    def working(self) -> Work[Any]:
        return self.work()

    @cached_property
    def _runner(self) -> Task[Any]:
        return Task(self.work)

    activity = property(lambda self: self._runner.activity)
    progress = property(lambda self: self._runner.progress)
    done = property(lambda self: self._runner.done)

    def step(self, seconds: float = inf) -> None:
        self._runner.step(seconds)

    def run(self) -> Self:
        self._runner.run()
        return self
