"""Whoever answers a turn: a model, or the built-in Driver and Navigator."""
