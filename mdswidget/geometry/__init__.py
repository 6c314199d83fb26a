"""Distances, graphs and rigid motions: geometry with no notion of a method."""
