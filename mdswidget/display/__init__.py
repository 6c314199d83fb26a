"""What the front end shows, as plain values: for the widget and the exported page alike."""
