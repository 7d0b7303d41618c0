"""The manual's pages, and the examples in them."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]
PAGES = {
    page.relative_to(ROOT).as_posix(): page.read_text("utf-8")
    for page in sorted([ROOT / "README.md", *ROOT.glob("docs/**/*.md")])
}


def blocks(page, language):
    return _fenced(PAGES[page], language)


def released(page):
    """The page's Python examples in each released manual."""
    for manual in sorted(Path(__file__).with_name("released").glob("*.md")):
        section = manual.read_text("utf-8").partition(f"\n## {page}\n")[2].partition("\n## ")[0]
        yield from _fenced(section, "python")


def _fenced(text, language):
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.DOTALL | re.MULTILINE)
