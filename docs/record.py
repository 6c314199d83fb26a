"""Take the manual's pictures of the widget in real JupyterLab: python -m docs.record"""

from io import BytesIO
from pathlib import Path

import numpy as np
from PIL import Image

from tests.browser.driver import Lab, View, open_lab
from tests.browser.launch import wait_until

_IMAGES = Path(__file__).with_name("images")
_CITIES = "mds.datasets.european_cities()"
_NORTH_UP = "w.align(mds.datasets.european_city_locations())"
_WINES = "mds.datasets.wine(), scale='standard'"
# A screenshot has no pointer, so the page gets one.
_POINTER = """() => {
    const arrow = document.createElement("div");
    arrow.style = "position: fixed; z-index: 99999; pointer-events: none; line-height: 0";
    arrow.innerHTML = `<svg width="16" height="22"><path fill="#111" stroke="#fff"
        d="M1 1v16l4.5-4 3 7 2.5-1-3-7h6z"/></svg>`;
    document.body.append(arrow);
    addEventListener("pointermove", ({clientX, clientY}) => {
        Object.assign(arrow.style, {left: `${clientX}px`, top: `${clientY}px`});
    }, true);
}"""


class Film:
    def __init__(self, view: View) -> None:
        self.view = view
        self.frames: list[Image.Image] = []
        self.durations: list[int] = []
        self._box = view.root.bounding_box()

    def shoot(self, milliseconds: int = 70) -> None:
        png = self.view.root.page.screenshot(clip=self._box)
        self.frames.append(Image.open(BytesIO(png)).convert("RGB"))
        self.durations.append(milliseconds)

    def glide(self, start: np.ndarray, end: np.ndarray, steps: int) -> None:
        for share in (1 - np.cos(np.linspace(0, np.pi, steps))) / 2:
            self.view.mouse.move(*(start + share * (end - start)))
            self.shoot()

    def settle(self, frames: int, pause: int) -> None:
        for _ in range(frames):
            self.shoot()
        self.view.rest()
        self.shoot(pause)

    def save(self, path: Path) -> None:
        palette = self.frames[len(self.frames) // 2].quantize(128, Image.Quantize.FASTOCTREE)
        first, *rest = (f.quantize(palette=palette, dither=Image.Dither.NONE) for f in self.frames)
        first.save(path, save_all=True, append_images=rest, duration=self.durations, loop=0)


def _still(view: View, name: str) -> None:
    picture = Image.open(BytesIO(view.rest().root.screenshot())).convert("RGB")
    picture.quantize(256, Image.Quantize.FASTOCTREE).save(_IMAGES / f"{name}.png", optimize=True)
    view.mouse.move(0, 0)


def _stills(lab: Lab) -> None:
    view = lab.explore(_CITIES)
    lab.execute(_NORTH_UP)
    _still(view, "widget")

    lab.execute("w.panel, w.overlays = None, ['springs']")
    x, y = view.rest().point("Rome")
    view.drag((x, y), (x - 110, y - 60))
    _still(view, "springs")

    view = lab.explore(f"{_CITIES}, 'nonmetric', overlays=['half_steps'], panel=None")
    view.button("Overlays (1)").click()
    view.button("Shake").click()
    view.rest().button("Step").click()
    view.button("Overlays (1)").click()
    _still(view, "half-steps")

    _still(lab.explore(f"{_WINES}, panel='compare'"), "compare")
    _still(lab.explore(f"{_WINES}, overlays=['stability'], panel=None"), "stability")
    roll = "mds.datasets.swiss_roll(600), 'isomap', n_neighbors=14, panel='neighbours'"
    _still(lab.explore(f"{roll}, overlays=['shortcuts', 'original']"), "neighbours")

    view = lab.explore("mds.datasets.digits()[:300], overlays=['landscape'], panel=None")
    view.mouse.move(*view.point(lab.value("w.solution.worst_points(1).index[0]")))
    _still(view, "landscape")

    view = lab.explore(
        "mds.datasets.digits(), 'tsne', images=mds.datasets.digit_images(), panel=None"
    )
    wait_until(lambda: view.map.evaluate("(map) => map.pictured().length > 10"), "the thumbnails")
    view.mouse.move(*view.point(4))
    _still(view, "points")


def _animation(lab: Lab) -> None:
    view = lab.explore(_CITIES)
    lab.execute(_NORTH_UP)
    lab.page.evaluate(_POINTER)
    film = Film(view.rest())
    rome = np.array(view.point("Rome"))
    aside, west, north = rome + np.array([[40, 45], [-150, -120], [-50, -215]])
    view.mouse.move(*aside)
    film.shoot(900)
    film.glide(aside, rome, 6)
    view.mouse.down()
    film.glide(rome, west, 18)
    film.glide(west, north, 14)
    view.mouse.up()
    film.settle(2, 1200)
    view.mouse.dblclick(*north)
    view.mouse.move(*(north + 6))
    film.glide(north + 6, aside, 14)
    film.settle(1, 600)
    film.save(_IMAGES / "demo.gif")


if __name__ == "__main__":
    with open_lab() as opened:
        _stills(opened)
        _animation(opened)
