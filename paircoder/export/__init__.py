"""A round's files, a figure's files at a size in print, and checks of it at that size."""
