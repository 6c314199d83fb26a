from mdswidget.diagnostics.pair_tables import WorstPairs

__all__ = ["WorstPairs"]
