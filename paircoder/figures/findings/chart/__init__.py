"""Compares a traced chart with its target's description, in the chart's own units."""
