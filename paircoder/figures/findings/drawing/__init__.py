"""All that is not text: colours, lines, markers, grids and shapes."""
