"""scikit-learn's small tables, with the class as a category: a colour, and not a feature."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray


def _load(name: str, class_column: str) -> pd.DataFrame:
    import sklearn.datasets

    bunch = getattr(sklearn.datasets, f"load_{name}")()
    frame = pd.DataFrame(bunch.data, columns=bunch.feature_names)
    classes = pd.Categorical.from_codes(bunch.target, pd.Index(bunch.target_names, dtype=str))
    return frame.assign(**{class_column: classes})


def iris() -> pd.DataFrame:
    """Anderson's 150 irises: four measurements, and `species`."""
    return _load("iris", "species")


def wine() -> pd.DataFrame:
    """178 wines: 13 measurements in unlike units (try `scale="standard"`), and `cultivar`."""
    return _load("wine", "cultivar")


def digits() -> pd.DataFrame:
    """1,797 handwritten digits: 8 x 8 pixels, and `digit`."""
    return _load("digits", "digit")


def digit_images() -> NDArray[np.uint8]:
    """The pictures of the `digits`, for `images=`: 1,797 × 8 × 8, black on white."""
    pixels = digits().select_dtypes("number").to_numpy().reshape(-1, 8, 8)
    return np.rint(255 * (1 - pixels / 16)).astype(np.uint8)
