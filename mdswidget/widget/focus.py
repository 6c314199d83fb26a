from mdswidget.model.focus import Focus  # noqa: F401
