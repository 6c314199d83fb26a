"""Starts a JupyterLab server and a Chromium."""

import json
import os
import secrets
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

PATIENCE = float(os.environ.get("BROWSER_PATIENCE", 90))
"""Seconds to wait for anything. Less makes a failing test fail sooner."""
CHROMIUM_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
SETTINGS = {
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    "notebook-extension/tracker": {"windowingMode": "none"},
    "docmanager-extension/plugin": {"autosave": False},
}


def wait_until(condition, what):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Gave up waiting for {what}")
        time.sleep(0.05)
    return result


@contextmanager
def chromium():
    """The one on PATH, or else Playwright's own."""
    expect.set_options(timeout=1000 * PATIENCE)
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=CHROMIUM_FLAGS)
        try:
            yield browser
        finally:
            browser.close()


@contextmanager
def lab_server(**environment):
    """Yields the address of an empty notebook, on a server with settings of its own."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        folder, token = Path(name), secrets.token_hex(16)
        for plugin, values in SETTINGS.items():
            path = folder / f"config/lab/user-settings/@jupyterlab/{plugin}.jupyterlab-settings"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(json.dumps(values))
        metadata = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
        notebook = {"cells": [], "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}
        (folder / "map.ipynb").write_text(json.dumps(notebook))
        homes = {f"JUPYTER_{kind}_DIR": kind.lower() for kind in ("CONFIG", "DATA", "RUNTIME")}
        homes["IPYTHONDIR"] = "ipython"
        environment |= {key: str(folder / value) for key, value in homes.items()}
        command = [
            *(sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root"),
            *("--ip=127.0.0.1", "--port=0", f"--IdentityProvider.token={token}"),
            "--LabApp.expose_app_in_browser=True",
            "--LabApp.news_url=None",
            "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
            "--LabApp.extension_manager=readonly",
        ]
        log = folder / "server.log"
        with log.open("w") as output:
            server = subprocess.Popen(
                command, cwd=folder, env=os.environ | environment, stdout=output, stderr=output
            )

        def port():
            assert server.poll() is None, log.read_text()
            for path in folder.glob("runtime/jpserver-*.json"):
                if (text := path.read_text()).endswith("}"):
                    return json.loads(text)["port"]

        try:
            host = f"127.0.0.1:{wait_until(port, 'JupyterLab')}"
            yield f"http://{host}/lab/tree/map.ipynb?token={token}"
        finally:
            server.terminate()
            try:
                server.wait(20)
            except subprocess.TimeoutExpired:
                server.kill()
