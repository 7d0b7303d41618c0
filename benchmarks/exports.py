"""Whether the PDF of an SVG written elsewhere shows what its preview does.

    python benchmarks/exports.py FOLDER [--out PICTURES]

FOLDER holds a folder of SVG files for each source. Each file is exported at a column's width, and
PDFium draws the PDF. The judge shares no code with the export's own comparison. It is tried too:
it must notice when one text is taken out of the PDF.
"""

import argparse
import functools
import io
import random
import statistics
import time
from collections import Counter
from pathlib import Path

import numpy as np
import pypdfium2
from PIL import Image, ImageChops, ImageFilter
from pypdfium2 import raw

from toolchains import Options, svg
from toolchains.paper import paper_for
from toolchains.rasters import on_white

PAPER, SIZE = paper_for("column"), (800, 800)
BLUR, LEVELS, FEWEST_PIXELS = 1.5, 32, 10
COLUMNS = (
    *("files", "not drawn", "match", "differ, reported", "differ, unreported"),
    *("with a picture", "one text removed", "noticed"),
)


def matches(preview: Image.Image, drawn: Image.Image) -> bool:
    """After a blur, hardly a pixel differs by an eighth of a channel's range.

    Each may lie one pixel away, since a preview's size is rounded.
    """
    first, second = (each.filter(ImageFilter.GaussianBlur(BLUR)) for each in (preview, drawn))
    moved = (ImageChops.offset(second, x, y) for x in (-1, 0, 1) for y in (-1, 0, 1))
    apart = functools.reduce(ImageChops.darker, (ImageChops.difference(first, it) for it in moved))
    return int((np.asarray(apart) > LEVELS).any(axis=2).sum()) < FEWEST_PIXELS


def picture_of(page: pypdfium2.PdfPage, size: tuple[int, int]) -> Image.Image:
    """Drawn finer, since PDFium makes every hairline a pixel wide."""
    drawn: Image.Image = page.render(scale=2 * size[0] / page.get_width()).to_pil()
    return drawn.convert("RGB").resize(size, Image.Resampling.BOX)


def remove_a_text(page: pypdfium2.PdfPage) -> bool:
    """svg2pdf writes each letter apart, so this hides three in a row."""
    letters = list(page.get_objects([raw.FPDF_PAGEOBJ_TEXT], max_depth=64))
    start = random.Random(0).randrange(max(1, len(letters) - 2))
    for each in letters[start : start + 3]:
        raw.FPDFPageObj_SetIsActive(each, False)
    return len(letters) >= 3


def judge(file: Path, out: Path | None, seconds: list[float]) -> list[str]:
    """The columns that it counts in."""
    shown = svg.rasterise(file.read_bytes(), Options(size=SIZE))
    if shown.errors:
        return ["not drawn"]
    start = time.monotonic()
    made = svg.rasterise(file.read_bytes(), Options(size=SIZE, format="pdf", paper=PAPER))
    seconds.append(time.monotonic() - start)
    if made.errors:
        return ["differ, reported"]
    preview = on_white(Image.open(io.BytesIO(shown.artifacts["png"])))
    page = pypdfium2.PdfDocument(made.artifacts["pdf"])[0]
    drawn, said = picture_of(page, preview.size), str(made.diagnostics)
    found = ["with a picture"] if "embedded as a picture" in said else []
    if not matches(preview, drawn):
        if out:
            both = np.hstack([np.asarray(preview), np.asarray(drawn)])
            Image.fromarray(both).save(out / f"{file.stem}.png")
        return [*found, "differ, reported" if "differs from" in said else "differ, unreported"]
    if remove_a_text(page):
        found.append("one text removed")
        found += [] if matches(preview, picture_of(page, preview.size)) else ["noticed"]
    return [*found, "match"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument(
        "--out", type=Path, help="receives each PDF that differs, beside its preview"
    )
    asked = parser.parse_args()
    counts: dict[str, Counter[str]] = {}
    seconds: list[float] = []
    for file in sorted(asked.folder.glob("*/*.svg")):
        found = judge(file, asked.out, seconds)
        print(file.relative_to(asked.folder), *found, sep="; ", flush=True)
        counts.setdefault(file.parent.name, Counter()).update(["files", *found])
    counts["all"] = sum(counts.values(), Counter())
    print("source", *COLUMNS, sep=" | ")
    for source, count in counts.items():
        print(source, *(count[column] for column in COLUMNS), sep=" | ")
    print(f"An export takes {statistics.median(seconds):.1f} s at the median.")


if __name__ == "__main__":
    main()
