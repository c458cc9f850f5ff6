"""Ranking sentences: scorers, their combinations, and search."""
