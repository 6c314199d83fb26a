"""pandas tables that show their ``attrs["notes"]`` beneath them. Operations give plain ones."""

from html import escape

import pandas as pd


def _lines(result: pd.Series | pd.DataFrame) -> list[str]:
    return [f"Note: {note}" for note in result.attrs.get("notes", ())]


class NotedSeries(pd.Series):
    def __repr__(self) -> str:
        return "\n".join([super().__repr__(), *_lines(self)])


class NotedFrame(pd.DataFrame):
    def __repr__(self) -> str:
        return "\n".join([super().__repr__(), *_lines(self)])

    def _repr_html_(self) -> str | None:
        html = super()._repr_html_()
        return html and html + "".join(f"<p>{escape(line)}</p>" for line in _lines(self))
