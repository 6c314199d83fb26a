"""A progress bar that leaves nothing behind, in a terminal or in a notebook."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import perf_counter

type Show = Callable[[str, float], object]
_FORMAT = "{l_bar}{bar}| {elapsed}"


def _in_kernel() -> bool:
    return "ipykernel" in sys.modules and hasattr(sys.modules["IPython"].get_ipython(), "kernel")


@contextmanager
def progress_bar() -> Iterator[Show]:
    """Yields a function that takes what is being done, and the share of it that is done."""
    from tqdm import tqdm

    if not _in_kernel():
        with tqdm(total=1.0, leave=False, bar_format=_FORMAT) as bar:

            def show(activity: str, share: float) -> None:
                bar.set_description(activity, refresh=False)
                bar.update(share - bar.n)

            yield show
        return

    from IPython.display import Pretty, display

    # A notebook saves what was written to a stream, and a closed widget, but only the last update.
    output, began = display(Pretty(" "), display_id=True), perf_counter()
    try:
        yield lambda activity, share: output.update(
            Pretty(
                tqdm.format_meter(
                    share, 1, perf_counter() - began, 72, activity, bar_format=_FORMAT
                )
            )
        )
    finally:
        output.update({"text/plain": ""}, raw=True)
