"""What is drawn on a map, for any renderer: the encoding of its points, and its overlays."""
