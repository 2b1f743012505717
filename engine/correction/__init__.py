"""Spelling correction by the noisy channel."""
