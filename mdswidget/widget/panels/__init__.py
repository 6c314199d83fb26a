"""Charts and tables under the plots, shown one at a time.

A new panel is a module here that defines a subclass of `Panel`. The module's name is the panel's.
"""
