"""Margins and axis ranges, which shift all else and so are taken out first."""
