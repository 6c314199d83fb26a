"""Builds the front end into the package. A wheel or an sdist carries it, and needs no Node."""

import shutil
import subprocess
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

LEAST_NODE = 26


def _node_version() -> int:
    if (node := shutil.which("node")) is None:
        return 0
    return int(subprocess.check_output([node, "--version"], text=True).lstrip("v").split(".")[0])


class FrontEnd(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        root = Path(self.root)
        if (root / "PKG-INFO").is_file():
            return
        if (npm := shutil.which("npm")) is None or _node_version() < LEAST_NODE:
            raise SystemExit(
                f"Building mdswidget from source needs Node.js {LEAST_NODE} or later, with npm."
            )
        shutil.rmtree(root / "mdswidget/display/static", ignore_errors=True)
        for command in (["ci", "--no-audit", "--no-fund"], ["run", "build"]):
            subprocess.run([npm, *command], cwd=root / "js", check=True)
