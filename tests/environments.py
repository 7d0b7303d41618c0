"""A user's own environment and notebook, made without a download."""

import json
import subprocess
import sys
from importlib import metadata

MATPLOTLIB = ("matplotlib", "numpy", "pillow", "contourpy", "cycler", "fonttools", "kiwisolver")
MATPLOTLIB += ("packaging", "pyparsing", "python-dateutil", "six")


def environment(folder, distributions=MATPLOTLIB, **files):
    """It has links to these distributions of ours, these files, and nothing else."""
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder], check=True)
    (packages,) = folder.glob("lib/*/site-packages")
    for each in map(metadata.distribution, distributions):
        for name in {file.parts[0] for file in each.files} - {"..", "__pycache__"}:
            (packages / name).symlink_to(each.locate_file(name))
    for name, text in files.items():
        (packages / name).write_text(text)
    return str(folder / "bin/python")


def notebook(*cells):
    """As Jupyter saves it. A cell that begins with `# ` is text."""

    def cell(source):
        if source.startswith("# "):
            return {"cell_type": "markdown", "metadata": {}, "source": [source]}
        outputs = [{"name": "stdout", "output_type": "stream", "text": ["\x1b[1m12 µm\n"]}]
        lines = source.splitlines(keepends=True)
        return {"cell_type": "code", "metadata": {}, "outputs": outputs, "source": lines}

    whole = {"cells": [*map(cell, cells)], "metadata": {}, "nbformat": 4, "nbformat_minor": 4}
    return json.dumps(whole, indent=1, ensure_ascii=False) + "\n"
