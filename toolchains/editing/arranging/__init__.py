"""Moving, resizing and aligning what a trace shows, in its pixels and for any language."""
