"""Analyses that count."""
