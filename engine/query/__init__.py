"""Queries: syntax to one tree, and the tree to hits."""
