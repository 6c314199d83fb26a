"""Loading, closing and outliving the kernel."""

from playwright.sync_api import expect

from tests.browser.driver import SETUP

# anywidget makes a blob of a script just before it imports it.
STALL = """() => {
    const create = URL.createObjectURL;
    URL.createObjectURL = (blob) => {
        URL.createObjectURL = create;
        for (const until = performance.now() + 2200; performance.now() < until; );
        return create(blob);
    };
}"""


def test_it_draws_though_the_page_stalls_as_it_loads(lab):
    lab.execute(SETUP)
    lab.page.evaluate(STALL)
    view = lab.explore("mds.datasets.european_cities()")
    x, y = view.point("Prague")
    view.drag((x, y), (x + 50, y))
    expect(view.button("Release 1 pin")).to_be_visible()
