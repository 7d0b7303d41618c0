"""Describes a chart that is only pixels, as far as its texts, axes and colours.

Its series are not read. A draft says what to look for, and the axes say what a place there means.
"""
