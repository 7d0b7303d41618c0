"""A chart's words, as its trace has them, against those of the target's description."""
