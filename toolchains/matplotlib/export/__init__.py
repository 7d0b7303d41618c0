"""Lays a chart out for its paper, and writes files that a publisher accepts.

An exported zip carries this package and `print_layout` under another name. So they
import nothing else of PairCoder's, and import each other by relative paths.
"""
