"""Commands that build parts of the project."""
