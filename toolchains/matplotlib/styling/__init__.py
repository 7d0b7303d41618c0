"""Puts a chart script into a house style, or gives it other colours, by editing its text."""
