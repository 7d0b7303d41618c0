"""What the toolchains share for print: sizes, pages, font subsets, and a check of each file.

A chart's exported zip carries this package under another name. So it imports nothing else of
PairCoder's, and its own modules by relative paths.
"""
