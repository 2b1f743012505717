"""Distances between contexts, their alignment, and the classes of contexts and of words."""
