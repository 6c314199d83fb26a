"""What leaves a live widget: downloads, the notebook's picture, and a Voilà page."""

import os
import re
import secrets
import socket
import subprocess
import sys
from base64 import b64decode
from io import BytesIO
from pathlib import Path

import pandas as pd
import pytest
from PIL import Image
from playwright.sync_api import expect

import mdswidget as mds
from tests.browser.driver import PANEL, View
from tests.browser.launch import wait_until

QUICK_START = Path(__file__).parents[2] / "notebooks/01-quick-start.ipynb"


def download(view, title, folder):
    view.root.get_by_text("Download", exact=True).click()
    with view.root.page.expect_download() as started:
        view.button(title).click()
    started.value.save_as(path := folder / started.value.suggested_filename)
    return path


def test_each_download_holds_the_map_as_it_stands(lab, cities, tmp_path):
    lab.execute("w.move('Rome', (0, 0))")
    cities.rest()
    stress, coordinates = lab.value("[w.stress, w.solution.coordinates]")
    table = pd.read_csv(download(cities, "Coordinates (CSV)", tmp_path), index_col="label")
    assert table.to_numpy().tolist() == [pytest.approx(row) for row in coordinates]
    again = mds.load(download(cities, "Saved map, for mds.load", tmp_path))
    assert (again.pinned, again.stress) == (["Rome"], pytest.approx(stress))
    drawing = download(cities, "Figure (SVG)", tmp_path).read_text(encoding="utf-8")
    assert ">Rome<" in drawing
    assert f"{stress:.1%}" in drawing
    for title, start in {
        "Figure (PNG)": b"\x89PNG",
        "Figure (PDF)": b"%PDF",
        "Web page (HTML)": b"<!doctype html>",
    }.items():
        assert download(cities, title, tmp_path).read_bytes().startswith(start)


def test_the_notebook_keeps_a_current_picture_without_redrawing_the_widget(lab, cities):
    def picture():
        outputs = lab.page.evaluate(f"{PANEL}.model.toJSON().cells[0].outputs")
        return outputs[-1]["data"].get("image/png")

    cities.map.evaluate("(canvas) => { canvas.original = true }")
    first = wait_until(picture, "a picture")
    image = Image.open(BytesIO(b64decode(first))).convert("RGB")
    for half in (0, image.width // 2):
        colors = image.crop((half, 0, half + image.width // 2, image.height)).getcolors(10**6)
        assert sum(count for count, (red, _, blue) in colors if blue > red + 60) > 200
    lab.execute("w.n_components = 1")
    wait_until(lambda: picture() != first, "a newer picture")
    assert cities.map.evaluate("(canvas) => canvas.original")
    expect(lab.page.locator(".jp-OutputArea img")).to_be_hidden()
    lab.execute("w.close()")
    expect(lab.page.locator(".jp-OutputArea img")).to_have_count(0)


def test_without_its_kernel_a_widget_offers_no_download_and_reopens_as_a_picture(lab):
    view = lab.explore("mds.datasets.european_cities(), 'sammon'")
    picture = lab.page.get_by_role("img", name="Sammon mapping of 25 objects")
    lab.page.wait_for_function(f"JSON.stringify({PANEL}.model.toJSON()).includes('image/png')")
    expect(picture).to_be_hidden()
    lab.command("docmanager:save")
    lab.restart_kernel()
    menu = view.root.get_by_text("Download", exact=True)
    expect(menu).to_have_attribute("title", re.compile("Run the cell again"))
    expect(menu).to_be_disabled()
    lab.page.reload()
    lab.wait_for_kernel()
    expect(picture).to_be_visible()
    failure = lab.page.get_by_text("model not found")
    expect(failure).to_have_count(1)
    expect(failure).to_be_hidden()
    assert lab.page.locator(".jp-OutputArea").inner_text().strip() == ""


@pytest.fixture
def voila(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port, token = free.getsockname()[1], secrets.token_hex(16)
    command = [sys.executable, "-m", "voila", QUICK_START, "--no-browser", f"--token={token}"]
    command += ["--Voila.ip=127.0.0.1", f"--port={port}"]
    homes = {f"JUPYTER_{kind}_DIR": str(tmp_path) for kind in ("CONFIG", "DATA", "RUNTIME")}
    with (log := tmp_path / "voila.log").open("w") as output:
        server = subprocess.Popen(command, env=os.environ | homes, stdout=output, stderr=output)

    def address():
        assert server.poll() is None, log.read_text()
        return re.search(r"running at:\s+http://[^:]+:(\d+)", log.read_text())

    try:
        yield f"http://127.0.0.1:{wait_until(address, 'Voilà')[1]}/?token={token}"
    finally:
        server.terminate()
        server.wait()


def test_the_quick_start_is_a_live_page_under_voila(lab, voila, tmp_path):
    with lab.page.context.browser.new_page(viewport={"width": 1000, "height": 1000}) as page:
        page.route(re.compile(r"^https?://(?!127\.0\.0\.1)"), lambda route: route.abort())
        page.goto(voila)
        view = View(None, page.locator(".mds-explorer").first).rest()
        expect(view.stress).to_contain_text("excellent")
        view.map.scroll_into_view_if_needed()
        box, (x, y) = view.map.bounding_box(), view.rest().points(1)[0]
        view.drag((box["x"] + x, box["y"] + y), (box["x"] + x + 120, box["y"] + y))
        expect(view.stress).not_to_contain_text("excellent")
        view.root.get_by_text("Download", exact=True).click()
        for title in ("Figure (PNG)", "Saved map, for mds.load"):
            expect(view.button(title)).to_be_in_viewport(ratio=0.9)
        page.keyboard.press("Escape")
        assert len(pd.read_csv(download(view, "Coordinates (CSV)", tmp_path))) == 25
