"""Drives a real JupyterLab in a real Chromium, for the browser tests and the live benchmark."""

import ast
import json
import re
from contextlib import contextmanager

from playwright.sync_api import expect

from tests.browser.launch import PATIENCE, chromium, lab_server, wait_until

SETUP = "import numpy as np, pandas as pd, mdswidget as mds"
PANEL = "jupyterapp.shell.currentWidget"
KERNEL = f"{PANEL}.sessionContext.session.kernel"


@contextmanager
def open_lab(script=None, **environment):
    """`script` runs in the page before JupyterLab does."""
    with lab_server(**environment) as address, chromium() as browser:
        page = browser.new_page(viewport={"width": 1060, "height": 1000}, has_touch=True)
        page.set_default_timeout(1000 * PATIENCE)
        if script:
            page.add_init_script(script)
        lab = Lab(page)
        page.goto(address)
        lab.wait_for_kernel()
        page.evaluate("jupyterapp.shell.collapseLeft()")
        yield lab


class Lab:
    def __init__(self, page):
        self.page = page
        self.errors = []
        page.on("pageerror", lambda error: self.errors.append(error.stack or str(error)))

    def wait_for_kernel(self):
        kernel = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel"
        self.page.wait_for_function(f"{kernel}?.connectionStatus === 'connected'")
        self.page.evaluate("jupyterapp.restored.then(() => {})")
        self.execute("")

    def restart_kernel(self):
        self.page.evaluate(f"{KERNEL}.restart()")
        self.wait_for_kernel()

    def replace_kernel(self):
        """Shuts it down, and starts another."""
        self.page.evaluate(f"{PANEL}.sessionContext.shutdown()")
        start = "changeKernel({name: 'python3'}).then(() => {})"
        self.page.evaluate(f"{PANEL}.sessionContext.{start}")
        self.wait_for_kernel()

    def command(self, name, **arguments):
        script = "async ([name, given]) => { await jupyterapp.commands.execute(name, given) }"
        self.page.evaluate(script, [name, arguments])

    def set_theme(self, name):
        self.command("apputils:change-theme", theme=name)
        expect(self.page.locator("body")).to_have_attribute("data-jp-theme-name", name)
        expect(self.page.locator("#jupyterlab-splash")).to_have_count(0)

    def execute(self, code, expression="None"):
        """Runs code with no cell, and returns the value of an expression that JSON can hold."""
        dumped = f"__import__('json').dumps({expression}, default=lambda x: x.tolist())"
        reply = self.page.evaluate(
            f"async (request) => (await {KERNEL}.requestExecute(request).done).content",
            {"code": code, "silent": True, "user_expressions": {"value": dumped}},
        )
        value = reply["user_expressions"]["value"] if reply["status"] == "ok" else reply
        assert value["status"] == "ok", "\n".join(value.get("traceback", []))
        return json.loads(ast.literal_eval(value["data"]["text/plain"]))

    def value(self, expression):
        return self.execute("", expression)

    def until(self, expression):
        """Waits for an expression to be true in the kernel."""
        return wait_until(lambda: self.value(expression), expression)

    def run_cell(self, code):
        """Makes this the notebook's only cell, and runs it."""
        self.page.evaluate(
            f"""(source) => {{
                const notebook = {PANEL}.content;
                notebook.model.sharedModel.insertCell(0, {{cell_type: "code", source}});
                notebook.model.sharedModel.deleteCellRange(1, notebook.widgets.length);
                notebook.activeCellIndex = 0;
            }}""",
            code,
        )
        self.command("notebook:run-cell")
        errors = self.page.locator("[data-mime-type='application/vnd.jupyter.stderr']")
        assert not errors.count(), errors.first.inner_text()

    def explore(self, arguments, before=""):
        """Shows `w = mds.explore(arguments)` in place of the last, and waits for it to rest."""
        self.execute(f"{SETUP}\nif 'w' in dir(): w.close()\n{before}")
        self.run_cell(f"w = mds.explore({arguments})\nw")
        return self.view().rest()

    def view(self, number=0):
        return View(self, self.page.locator(".mds-explorer").nth(number))


class View:
    """One explorer on the page. With no kernel behind it, `lab` is None."""

    def __init__(self, lab, root):
        self.lab, self.root, self.mouse = lab, root, root.page.mouse
        self.map = root.get_by_label("Configuration", exact=True)
        self.shepard = root.get_by_label("Shepard diagram", exact=True)
        self.stress = root.locator(".mds-stress")

    def rest(self):
        """Waits until the kernel has nothing more to send, and the map has stopped gliding."""
        expect(self.stress).to_contain_text(re.compile("Stress|Trustworthiness"))
        # What a control or a cell has set off is on its way once the kernel has answered this.
        if self.lab:
            self.lab.execute("")
        self.root.evaluate(
            """(root) => new Promise((done) => {
                let calm = 0;
                const check = () => {
                    calm = root.querySelectorAll("[aria-busy=false]").length === 2 ? calm + 1 : 0;
                    calm > 2 ? done() : requestAnimationFrame(check);
                };
                check();
            })"""
        )
        return self

    def _locate(self, canvas, *arguments):
        script = """(canvas, given) => {
            const [x, y] = canvas.locate(...given), box = canvas.getBoundingClientRect();
            return [box.left + x, box.top + y];
        }"""
        return tuple(canvas.evaluate(script, list(arguments)))

    def point(self, label):
        """Where an object of `w` is on the page."""
        return self._locate(self.map, self.lab.value(f"w.dataset.index_of({label!r})"))

    def points(self, count):
        """Where the first objects are on the canvas."""
        return self.map.evaluate("(c, n) => [...Array(n).keys()].map(c.locate)", count)

    def pair(self, dissimilarity, distance):
        """Where a place in the Shepard diagram is on the page."""
        return self._locate(self.shepard, dissimilarity, distance)

    def drag(self, start, *path, drop=True):
        self.mouse.move(*start)
        self.mouse.down()
        for spot in path:
            self.mouse.move(*spot, steps=4)
        if drop:
            self.mouse.up()

    def button(self, name):
        return self.root.get_by_role("button", name=name, exact=True)

    def menu(self, name):
        return self.root.get_by_label(name, exact=True)

    def slider(self, name):
        """Its handle, which takes arrow keys and drags."""
        return self.root.locator(".widget-slider", has_text=name).get_by_role("slider")

    def tooltip(self, canvas):
        return canvas.locator("xpath=following-sibling::*[@role='status']")

    def pixels(self, canvas):
        return canvas.evaluate("(canvas) => canvas.toDataURL()")

    def count_pixels(self, canvas, color):
        """How many pixels are near to an (r, g, b) colour."""
        return canvas.evaluate(
            """(canvas, color) => {
                const {width, height} = canvas;
                const {data} = canvas.getContext("2d").getImageData(0, 0, width, height);
                let count = 0;
                for (let at = 0; at < data.length; at += 4)
                    count += color.every((value, i) => Math.abs(data[at + i] - value) < 45);
                return count;
            }""",
            list(color),
        )
