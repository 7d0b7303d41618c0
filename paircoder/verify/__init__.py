"""Runs a program, and gathers the evidence on which a review is based."""
