"""Finds a function from examples of its inputs and outputs. `docs/discovery.md` has the method."""
