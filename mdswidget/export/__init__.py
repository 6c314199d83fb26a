"""How a map leaves the live kernel: as a saved file, a web page, a picture or a download."""
