"""Three tables on which MDS was first shown, and is still taught."""

from importlib.resources import files
from string import ascii_uppercase

import pandas as pd


def _table(name: str) -> pd.DataFrame:
    with (files(__package__) / "tables" / f"{name}.csv").open(encoding="utf-8") as file:
        return pd.read_csv(file, index_col=0)


def ekman_colors() -> pd.DataFrame:
    """How alike 14 colours looked, from 0 to 1. Non-metric MDS finds the colour circle.

    Returns
    -------
    DataFrame
        14 × 14 similarities, labelled by wavelength, from "434 nm" to "674 nm".

    References
    ----------
    Ekman, G. (1954). Dimensions of color vision. Journal of Psychology, 38, 467–474.
    """
    table = _table("ekman_colors")
    labels = [f"{wavelength} nm" for wavelength in table.index]
    return pd.DataFrame(table.to_numpy(float), labels, labels)


def morse_signals(symmetric: bool = True) -> pd.DataFrame:
    """How often, in percent, listeners took two Morse signals for the same.

    Parameters
    ----------
    symmetric : bool, default True
        Average the two orders in which a pair was played, and give each signal 100 with itself.
        False gives the answers as they were, with the first signal in the row.

    Returns
    -------
    DataFrame
        36 × 36 similarities, labelled by character and signal, as in "A .-".

    References
    ----------
    Rothkopf, E. Z. (1957). A measure of stimulus similarity and errors in some paired-associate
    learning tasks. Journal of Experimental Psychology, 53, 94–101.
    """
    table = _table("morse_signals")
    characters = f"{ascii_uppercase}1234567890"
    labels = [" ".join(pair) for pair in zip(characters, table.index, strict=True)]
    same = table.to_numpy(float, copy=True)
    if symmetric:
        same = (same + same.T) / 2
        same.flat[:: len(same) + 1] = 100
    return pd.DataFrame(same, labels, labels)


def dune_meadows() -> pd.DataFrame:
    """The cover, from 0 to 9, of 30 plant species in 20 Dutch dune meadows.

    Returns
    -------
    DataFrame
        20 sites × 30 species, for `metric="braycurtis"`. `dune_variables` describes the sites.

    References
    ----------
    Jongman, R. H. G., ter Braak, C. J. F. and van Tongeren, O. F. R. (1987). Data Analysis in
    Community and Landscape Ecology. Pudoc, Wageningen.
    """
    return _table("dune_meadows")


def dune_variables() -> pd.DataFrame:
    """The soil and the farming of the 20 `dune_meadows`, from the same book.

    Returns
    -------
    DataFrame
        `A1`, the thickness of that soil horizon; `Management`, which is biological (BF), hobby
        (HF) or standard farming (SF), or nature management (NM); and the ordered categories
        `Moisture`, `Use` and `Manure`.
    """
    ordered = dict.fromkeys(["Moisture", "Use", "Manure"], pd.CategoricalDtype(ordered=True))
    return _table("dune_variables").astype({"Management": "category", **ordered})
