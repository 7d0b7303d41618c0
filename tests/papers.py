"""A short paper of our own, set with matplotlib: running text, two charts and a diagram."""

import functools
import io
import textwrap

from matplotlib import rc_context
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure
from matplotlib.patches import Circle, FancyArrow, Rectangle

PAGE = (612, 792)
HOURS = [0, 2, 4, 6, 8, 10, 12]
RISE = {
    "Rye": [0, 8.5, 31, 62, 84.5, 91, 88],
    "Wheat": [0, 4, 17.5, 45, 78, 104, 112.5],
    "Spelt": [0, 6, 24, 53.5, 70, 66, 57],
}
COLOURS = {"Rye": "#8c5a2b", "Wheat": "#e0a526", "Spelt": "#3f7f93"}
LOAVES = {"Mon": 42, "Tue": 35, "Wed": 51}
_PROSE = (
    "A starter is flour and water in which yeasts and bacteria have settled. We fed three of them "
    "at the same hour for a week, kept them on one shelf, and measured how far each had risen. "
)


def text(figure, x, y, words, **options):
    figure.text(x / PAGE[0], 1 - y / PAGE[1], words, **{"fontsize": 9} | options)


def prose(figure, x, y, lines, width=96):
    for at, line in enumerate(textwrap.wrap(_PROSE * 20, width)[:lines]):
        text(figure, x, y + 12 * at, line)


def axes(figure, left, top, right, bottom):
    width, height = PAGE
    size = (right - left) / width, (bottom - top) / height
    return figure.add_axes((left / width, 1 - bottom / height, *size))


def rise(figure, *box):
    ax = axes(figure, *box)
    for name, values in RISE.items():
        ax.plot(HOURS, values, marker="o", markersize=4, color=COLOURS[name], label=name)
    ax.set(xlabel="Hours after feeding", ylabel="Rise (%)", ylim=(0, 120))
    ax.legend(loc="upper left")


def loaves(figure, *box):
    ax = axes(figure, *box)
    ax.bar(list(LOAVES), list(LOAVES.values()), color="#3f7f93")
    ax.set_ylabel("Loaves")


def diagram(figure, *box):
    ax = axes(figure, *box)
    ax.set(xlim=(0, 200), ylim=(0, 60), aspect="equal")
    ax.axis("off")
    ax.add_patch(Rectangle((5, 10), 70, 40, facecolor="#f6e3b4", edgecolor="black"))
    ax.add_patch(Circle((165, 30), 26, facecolor="#cfe5ec", edgecolor="black"))
    ax.add_patch(FancyArrow(82, 30, 42, 0, width=1, head_width=7, color="black"))
    ax.text(40, 30, "Feed", ha="center", va="center")
    ax.text(165, 30, "Bake", ha="center", va="center")


def document(*pages):
    """Each page is a function that draws on a figure."""
    file = io.BytesIO()
    with rc_context({"pdf.fonttype": 42}), PdfPages(file, metadata={"CreationDate": None}) as pdf:
        for draw in pages:
            draw(figure := Figure(figsize=(PAGE[0] / 72, PAGE[1] / 72)))
            pdf.savefig(figure)
    return file.getvalue()


def _head(figure):
    text(figure, 540, 64, "Journal of Bread, volume 1", fontsize=7, ha="right")


def _first(figure):
    _head(figure)
    text(figure, 306, 90, "How three flours rise", ha="center", fontsize=18)
    prose(figure, 72, 130, 12)
    diagram(figure, 180, 290, 430, 370)
    text(figure, 306, 392, "Figure 1: A day in the bakery.", ha="center")
    prose(figure, 72, 425, 20)


def _second(figure):
    _head(figure)
    rise(figure, 160, 80, 470, 280)
    text(
        figure, 72, 335, "Figure 2: The rise of each starter after it is fed. Wheat is slowest, and"
    )
    text(figure, 72, 347, "goes furthest.")
    prose(figure, 72, 380, 4)
    text(
        figure, 72, 428, "Figure 2. That sentence only happened to end here, and is not a caption."
    )
    prose(figure, 72, 440, 20)


@functools.cache
def paper():
    return document(_first, _second, lambda figure: prose(figure, 72, 80, 30))
