"""A progress bar for work that turns out to be long."""

from typing import Protocol

_PATIENCE_SECONDS = 4.0


class Resumable(Protocol):
    @property
    def done(self) -> bool: ...
    @property
    def progress(self) -> float: ...
    @property
    def activity(self) -> str: ...
    def step(self, seconds: float) -> None: ...


def run_with_progress(work: Resumable) -> None:
    work.step(_PATIENCE_SECONDS)
    if work.done:
        return
    from tqdm.auto import tqdm

    with tqdm(total=1.0, leave=False, bar_format="{l_bar}{bar}| {elapsed}") as bar:
        while not work.done:
            bar.set_description(work.activity, refresh=False)
            bar.update(work.progress - bar.n)
            work.step(0.2)
