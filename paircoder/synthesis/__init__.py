"""Finds and judges Python functions that explain examples. It knows no session."""
