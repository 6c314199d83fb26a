"""scikit-learn's small tables, with the class as a category: a colour, and not a feature."""

import pandas as pd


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
