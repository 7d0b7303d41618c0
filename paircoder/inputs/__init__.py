"""Reads what a user brings: a task, its target, its data and its examples."""
