"""The numbers and colours in an SVG, and where each one is written."""
