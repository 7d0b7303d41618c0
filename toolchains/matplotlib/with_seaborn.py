"""The worker for scripts that use seaborn. Others must not find its colour maps registered."""

import importlib

from toolchains.matplotlib import figures


def warm_up() -> None:
    importlib.import_module("seaborn")
    figures.warm_up()
