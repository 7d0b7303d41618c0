"""Runs one script or notebook with plain Python, as the reference for `projects.py`.

    python projects_plain.py SCRIPT OUT_FOLDER [TAKE]

It shares no code with PairCoder. Without TAKE it only lists, in `takes.json`, each time that a
figure was saved, shown or left open. With it, that figure is written as `plain.png`, and a sample
of its parts as `parts.json`: a pixel of each, found by hiding it, and its line, found by stepping
through the script and looking at the figures after every line.
"""

import io
import json
import random
import re
import runpy
import sys
from pathlib import Path
from unittest.mock import patch

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.figure import Figure
from matplotlib.text import Text
from PIL import Image
from scipy import ndimage

DPI = 80
PARTS_OF_A_KIND = 5
LOOK = ("bbox_inches", "pad_inches", "bbox_extra_artists", "facecolor", "edgecolor", "transparent")
NUMBER = re.compile(r"[-−+\d.,%e ]*|\$.*\$")

savefig = Figure.savefig


class Stepper:
    """Notes which line of the script each part of a figure appeared on, or got its words on."""

    def __init__(self, script):
        self.script, self.line, self.lines, self.seen = str(script), None, {}, {}

    def step(self, frame, event, _):
        if frame.f_code.co_filename != self.script:
            return None
        self.look()
        while event == "return" and (frame := frame.f_back):
            if frame.f_code.co_filename == self.script:
                break
        self.line = frame and frame.f_lineno
        return self.step

    def look(self):
        for manager in plt._pylab_helpers.Gcf.get_all_fig_managers():
            figure = manager.canvas.figure
            for owner in (figure, *figure.axes):
                held = figure.texts if owner is figure else owner._children
                state = len(held), held[-1:], [*map(Text.get_text, headings(owner))], legends(owner)
                if self.seen.get(owner) != state:
                    self.seen[owner] = state
                    for artist in (*held, *headings(owner), *entries(owner)):
                        self.lines.setdefault(identity(artist), self.line)


def identity(artist):
    return artist, artist.get_text() if isinstance(artist, Text) else None


def headings(owner):
    if isinstance(owner, Figure):
        return []
    return [owner.title, owner._left_title, owner.xaxis.label, owner.yaxis.label]


def legends(owner):
    return [*owner.legends] if isinstance(owner, Figure) else [*filter(None, [owner.legend_])]


def entries(owner):
    return [text for legend in legends(owner) for text in legend.texts]


def parts_of(figure):
    """What is plotted, and the texts that are not an axis's own numbers."""
    found = [*figure.texts, *entries(figure)]
    for axes in figure.axes:
        ticks = [*axes.get_xticklabels(), *axes.get_yticklabels()]
        found += [each for each in ticks if not NUMBER.fullmatch(each.get_text())]
        if not hasattr(axes, "_colorbar"):
            found += axes._children
        found += [*headings(axes), *entries(axes)]
    labels = [each for each in found if isinstance(each, Text) and each.get_text().strip()]
    return {"label": labels, "plotted": [each for each in found if not isinstance(each, Text)]}


def picture(figure, look):
    file = io.BytesIO()
    savefig(figure, file, format="png", dpi=DPI, **look)
    return Image.open(file)


def pixel_of(artist, figure, look, whole):
    """The most central of the pixels that change most without it. None if it hardly shows."""
    with patch.object(artist, "draw"):
        without = np.asarray(picture(figure, look), int)
    change = np.abs(without - whole).max(axis=2) if without.shape == whole.shape else np.zeros(1)
    if change.max() < 30:
        return None
    depth = ndimage.distance_transform_edt(change >= 0.8 * change.max())
    return [int(each) for each in np.unravel_index(depth.argmax(), depth.shape)[::-1]]


def describe(figure, look, stepper, out):
    (first := picture(figure, look)).save(out / "plain.png")
    if hasattr(figure, "set_layout_engine"):
        figure.set_layout_engine("none")  # or each drawing would move things a little
    whole, parts = np.asarray(picture(figure, look), int), []
    for kind, artists in parts_of(figure).items() if whole.shape[1::-1] == first.size else ():
        tried = random.Random(0).sample(artists, min(len(artists), 2 * PARTS_OF_A_KIND))
        places = ((each, pixel_of(each, figure, look, whole)) for each in tried)
        shown = ((each, at) for each, at in places if at)
        for _, (artist, at) in zip(range(PARTS_OF_A_KIND), shown):  # noqa: B905
            line = stepper.lines.get(identity(artist))
            parts.append({"kind": kind, "at": at, "line": line, "type": type(artist).__name__})
    (out / "parts.json").write_text(json.dumps(parts))


def run_cells(notebook, show):
    """Without magics. Its lines are numbered as if a line stood before and after each cell."""
    names, before = {"__name__": "__main__", "display": print}, 0
    for cell in json.loads(notebook.read_text("utf-8"))["cells"]:
        if cell["cell_type"] == "code" and (code := "".join(cell["source"])).strip():
            text = "\n" * (before + 1) + re.sub(r"(?m)^[%!]", "#", code)
            exec(compile(text, str(notebook), "exec"), names)
            show(bbox_inches="tight")
            before += code.count("\n") + 3


def run(script, show):
    sys.argv, sys.path[0], unseeded = [str(script)], str(script.parent), np.random.default_rng
    random.seed(0)
    np.random.seed(0)
    np.random.default_rng = lambda seed=None: unseeded(0 if seed is None else seed)
    if script.suffix == ".ipynb":
        run_cells(script, show)
    else:
        runpy.run_path(str(script), run_name="__main__")


def main(script, out, wanted):
    takes, stepper = [], Stepper(script)

    def take(figure, how, look):
        if figure.texts or any(each.has_data() or each.texts for each in figure.axes):
            takes.append(how)
            if len(takes) == wanted:
                sys.settrace(None)
                stepper.look()
                describe(figure, look, stepper, out)
                raise SystemExit

    def save(figure, name, **given):
        take(figure, "saved", {key: given[key] for key in LOOK if key in given})
        if not wanted:
            savefig(figure, name, **given)

    def show(*_, how="shown", block=None, **look):
        for number in plt.get_fignums():
            take(plt.figure(number), how, look)
        plt.close("all")  # as when a person closes the windows

    Figure.savefig, plt.show = save, show
    sys.settrace(stepper.step if wanted else None)
    try:
        run(script, show)
    except SystemExit as ending:
        if ending.code or wanted:
            raise
    show(how="open")
    (out / "takes.json").write_text(json.dumps(takes))


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), int(sys.argv[3]) if sys.argv[3:] else 0)
