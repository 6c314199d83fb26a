import numpy as np
import pytest

from mdswidget.cached import Cached
from mdswidget.tasks import Task, Update


def counting(trouble):
    for number in range(3):
        if number == 1 and trouble:
            raise trouble.pop()
        yield Update("Counting", number / 3, lambda number=number: number)
    return "done"


def test_a_task_runs_in_slices():
    task = Task(lambda: counting([]))
    task.step(0)
    task.step(0)
    assert (task.done, task.activity, task.progress) == (False, "Counting", 1 / 3)
    assert (task.take_best(), task.take_best()) == (1, None)
    assert (task.run(), task.done, task.progress) == ("done", True, 1)


def test_an_interrupted_task_begins_again():
    trouble = [KeyboardInterrupt()]
    task = Task(lambda: counting(trouble))
    with pytest.raises(KeyboardInterrupt):
        task.run()
    assert task.run() == "done"


def test_a_failed_task_is_not_tried_again():
    trouble = [ZeroDivisionError()]
    task = Task(lambda: counting(trouble))
    for _ in range(2):
        with pytest.raises(ZeroDivisionError):
            task.run()
    assert task.done


def test_a_value_is_made_again_only_for_other_inputs():
    cached, made, array = Cached(), iter(range(9)), np.zeros(3)
    inputs = [(array, "a", 1), (array, "a", np.int64(1)), (array.copy(), "a", 1), (None, "a", 1)]
    assert [cached.get(each, lambda: next(made)) for each in inputs] == [0, 0, 1, 2]
