"""Calls to language models, hosted or local, and the keys that they need."""
