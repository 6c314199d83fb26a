"""What was assumed about a table of features, and what looks wrong in it."""

import numpy as np

from mdswidget.data.features.feature_table import FeatureTable
from mdswidget.data.features.metrics import properties_of
from mdswidget.data.features.scaling import has_zeros, is_sparse, steps_of, stored
from mdswidget.data.labels import picked
from mdswidget.errors import name_some

_SWAMPING_SHARE = 0.95
# A column is only suspected of being in other units if its deviation is this many times the rest's.
_SWAMPING_RATIO = 10


def _on_log_ratios(table: FeatureTable) -> list[str]:
    steps = [*steps_of(table.scale), *["clr"] * (table.metric == "aitchison")]
    if "clr" not in steps or not has_zeros(table.raw):
        return []
    of_shares = {"total", "hellinger", "wisconsin", "range"} & set(steps[: steps.index("clr")])
    if not of_shares and np.nanmax(stored(table.raw)) > 1:
        return []
    return [
        "Some values are zero, so 1 was added to all before taking log-ratios. That suits counts, "
        "and swamps proportions: give the counts, or replace the zeros yourself."
    ]


def notes_on(table: FeatureTable) -> list[str]:
    notes = []
    if table.blanks_are_zero:
        notes.append(
            f"{np.isnan(table.raw).mean():.0%} of the cells are blank and none is 0, so a blank "
            "was read as absent. Write the zeros; any blank that remains then means unknown."
        )
    if table.gaps:
        missing = np.isnan(table.raw)
        columns = picked(table.all_names, missing.any(0))
        notes.append(
            f"{missing.sum():,} of the values {'is' if missing.sum() == 1 else 'are'} missing (in "
            f"column {name_some(columns)}), so each pair is compared on the columns that both rows "
            "have, rescaled to all columns. If a blank or a dash means zero, write 0."
        )
    notes += _on_log_ratios(table)
    if table.feature_weights is not None:
        return notes
    if not properties_of(table.metric).degree or {"standard", "range"} & set(steps_of(table.scale)):
        return notes
    if len(table.names) > 1 and len(table) > 3:
        variances = _relative_variances(table)
        top = int(variances.argmax())
        share = variances[top] / (variances.sum() or 1)
        typical = np.delete(variances, top).mean() if share > _SWAMPING_SHARE else np.inf
        if variances[top] > _SWAMPING_RATIO**2 * typical:
            notes.append(
                f"Column {table.names[top]} holds {min(share, 0.999):.1%} of the variance, so the "
                "map shows little else. To give each column an equal say, pass scale='standard'; "
                "if it is no measurement, leave it out of `columns`."
            )
    return notes


def _relative_variances(table: FeatureTable) -> np.ndarray:
    sample = table.features[:: 1 + len(table) // 20_000]
    if is_sparse(sample):
        sample = sample / table.size
        return np.maximum(sample.power(2).mean(0) - sample.mean(0) ** 2, 0)
    sample = sample / table.size
    if table.gaps:
        sample = np.nan_to_num(
            sample - np.nansum(sample, 0) / np.maximum((sample == sample).sum(0), 1)
        )
    else:
        sample -= sample.sum(0) / len(sample)
    return np.einsum("ij,ij->j", sample, sample)
