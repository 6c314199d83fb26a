"""Interrupts, full disks and quotas on memory."""

import errno
import signal
import subprocess
import sys
import textwrap

import numpy as np
import pytest
from numba.core import event
from numba.core.caching import IndexDataCacheFile

import mdswidget as mds
from mdswidget.compute import kernel, memory


def test_interrupts_wait_until_a_compilation_has_ended_and_then_come_once():
    class Impatient(event.Listener):
        def on_start(self, _):
            signal.raise_signal(signal.SIGINT)

        on_end = on_start

    doubled = kernel(eval("lambda x: 2 * x"))
    with event.install_listener("numba:run_pass", Impatient()), pytest.raises(KeyboardInterrupt):
        doubled(21)
    assert len(doubled.signatures) == 1
    assert doubled(21) == 42
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler


def tripled(x):
    return 3 * x


def test_a_full_disk_or_a_damaged_cache_only_costs_a_compilation(monkeypatch, tmp_path):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("numba.config.CACHE_DIR", str(tmp_path))
    with monkeypatch.context() as patch:
        patch.setattr(IndexDataCacheFile, "_save_data", full)
        assert kernel(tripled)(1) == 3
    assert kernel(tripled)(2) == 6
    (index,) = tmp_path.rglob("*.nbi")
    index.write_bytes(index.read_bytes()[:30])
    assert kernel(tripled)(3) == 9
    again = kernel(tripled)
    assert again(4) == 12
    assert again.stats.cache_hits


def test_other_processes_count_against_a_quota_and_cached_files_do_not(monkeypatch, tmp_path):
    (hub := tmp_path / "hub").mkdir()
    (tmp_path / "own").write_text("0::/hub/kernel\n")
    (hub / "memory.max").write_text("2000000000\n")
    (hub / "memory.current").write_text("1568000000\n")
    (hub / "memory.stat").write_text("anon 1268000000\ninactive_file 300000000\n")
    monkeypatch.setattr(memory, "_GROUPS", tmp_path)
    monkeypatch.setattr(memory, "_MEMBERSHIP", tmp_path / "own")
    features = np.random.default_rng(0).random((8000, 3))
    with pytest.raises(mds.InputError, match=r"Sammon.* 0\.67 GB of memory, and 0\.63 GB is free"):
        mds.fit(features, "sammon")


def test_a_limit_on_addresses_gives_a_refusal():
    code = """
        import resource, numpy as np, psutil, mdswidget as mds
        from mdswidget.api import fit
        limit = psutil.Process().memory_info().vms + 400_000_000
        resource.setrlimit(resource.RLIMIT_AS, (limit, limit))
        try:
            fit(np.random.default_rng(0).random((9000, 3)))
        except mds.InputError as error:
            print(error)
    """
    printed = subprocess.check_output([sys.executable, "-c", textwrap.dedent(code)], text=True)
    assert "9,000 objects would take 0.53 GB" in printed
