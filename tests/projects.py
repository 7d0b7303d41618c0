"""Small projects on disk."""

CANARY = "canary-7f3a9c1e"
TABLE = "town,crates\nAyr,14\nEly,9\nRye,22\n"
CHART = """import sys
sys.path.append("..")
import matplotlib.pyplot as plt
import pandas as pd
from shades import GREEN

plt.style.use("../paper.mplstyle")
table = pd.read_csv("../data/harvest.csv")
fig, ax = plt.subplots(figsize=(6.4, 4.8))
ax.bar(table["town"], table["crates"], color=GREEN)
ax.set_title("Crates by town")
fig.savefig("harvest.png")
"""
PAPER = {
    "fig/plot.py": CHART,
    "fig/harvest.png": "the old figure",
    "data/harvest.csv": TABLE,
    "data/unused.csv": "never,read\n1,2\n",
    "shades.py": 'GREEN = "#77b255"\n',
    "paper.mplstyle": "axes.titlesize: 16\n",
    ".env": f"API_KEY={CANARY}\n",
    ".git/config": CANARY,
}


def made(folder, files):
    """A path that ends in `/` is an empty folder."""
    for name, content in files.items():
        (path := folder / name).parent.mkdir(parents=True, exist_ok=True)
        if name.endswith("/"):
            path.mkdir(exist_ok=True)
        else:
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def contents(folder):
    files = (each for each in folder.rglob("*") if each.is_file())
    return {each.relative_to(folder).as_posix(): each.read_bytes() for each in files}
