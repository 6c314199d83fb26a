from mdswidget.display.shepard import MOST_DOTS, Diagram  # noqa: F401
