import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from threadpoolctl import threadpool_info

import mdswidget as mds
from benchmarks import samples
from mdswidget import tasks
from mdswidget.compute import run_all


def python(code, **environment):
    return subprocess.check_output(
        [sys.executable, "-c", code], text=True, env=os.environ | environment
    )


def test_importing_loads_nothing_heavy():
    loaded = python("import sys, mdswidget; print(*sys.modules)").split()
    assert not {"numba", "matplotlib", "pandas", "ipywidgets"} & set(loaded)


def test_the_number_of_cores_has_no_say_in_the_map():
    code = (
        "import numpy as np, mdswidget as mds;"
        "features = np.random.default_rng(0).random((600, 5));"
        "print(mds.fit(features, 'nonmetric', n_init=3).coordinates.tolist())"
    )
    assert python(code, NUMBA_NUM_THREADS="1") == python(code, NUMBA_NUM_THREADS="3")


def test_kernels_work_with_nowhere_to_cache():
    # A function typed at the prompt has no file, and so no cache folder.
    assert (
        python("from mdswidget.compute import kernel; print(kernel(lambda x: 2 * x)(21))") == "42\n"
    )


def test_fits_in_several_threads_agree_and_leave_blas_as_it_was():
    features, before = samples.clusters(300), threadpool_info()
    with ThreadPoolExecutor(3) as pool:
        maps = list(pool.map(lambda _: mds.fit(features, n_init=4).coordinates, range(3)))
    np.testing.assert_array_equal(maps[0], maps[2])
    assert all(library in threadpool_info() for library in before)


def test_an_error_in_a_task_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        run_all(lambda x: 1 / x, [3, 2, 1, 0, 1])
    assert run_all(lambda x: run_all(abs, [x, -x]), [1, 2]) == [[1, 1], [2, 2]]


def test_long_work_shows_progress(monkeypatch, capsys):
    monkeypatch.setattr(tasks, "_SECONDS_BEFORE_BAR", 0)
    mds.fit(samples.clusters(300))
    assert "%|" in capsys.readouterr().err
