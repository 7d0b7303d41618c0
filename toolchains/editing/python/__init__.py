"""A model of Python source: what each name stands for, and how to edit it. Nothing is run."""
