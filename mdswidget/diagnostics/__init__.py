"""What a map hides, and how to read it."""
