"""The bundle runs on a plain page, from frames made beforehand."""

from playwright.sync_api import expect

import mdswidget as mds
from mdswidget.widget import messages
from mdswidget.widget.canvas import bundle
from tests.browser.driver import View

PAGE = """async ([source, traits]) => {
    for (const trait of Object.values(traits))
        trait.buffers = trait.buffers.map((bytes) => new Uint8Array(bytes));
    const url = URL.createObjectURL(new Blob([source], {type: "text/javascript"}));
    const widget = (await import(url)).default();
    window.sent = [];
    widget.initialize({model: {get: (name) => traits[name], on() {}, send: (m) => sent.push(m)}});
    widget.render({el: document.body});
}"""


def test_a_saved_frame_can_be_hovered_and_says_why_it_cannot_be_dragged(lab):
    cities = mds.datasets.european_cities()
    w = mds.explore(cities)
    stress = w.stress
    w.loop.answer({"client": "", "id": 0, "full": True, "inputs": []})
    scene = messages.scene(w.live.problem.dataset, None, offline="Dragging needs a kernel.")
    traits = {"scene": messages.pack(scene), "settled": messages.pack(w.loop.whole_frame())}
    w.close()
    for trait in traits.values():
        trait["buffers"] = [list(buffer) for buffer in trait["buffers"]]
    with lab.page.context.browser.new_page() as page:
        page.evaluate(PAGE, [bundle(), traits])
        view = View(None, page.locator("body")).rest()
        expect(view.stress).to_contain_text(f"{stress:.2%}")
        box, (x, y) = view.map.bounding_box(), view.points(1)[0]
        view.drag((box["x"] + x, box["y"] + y), (box["x"] + x + 40, box["y"] + y))
        expect(view.tooltip(view.map)).to_have_text(f"{cities.index[0]} · Dragging needs a kernel.")
        assert view.points(1)[0] == [x, y]
        assert page.evaluate("sent") == []
