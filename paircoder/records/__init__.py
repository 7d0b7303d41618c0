"""The values that events hold. They are part of the stored format: add, never change."""
