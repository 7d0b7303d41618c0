"""One self-contained web page, as headless Chromium shows it."""

import re
from functools import partial

from toolchains.base import Files, Options, Result, Size, Toolchain
from toolchains.browser import CHROMIUM, RUBRIC
from toolchains.installing import Packaged
from toolchains.sandbox import Worker

_TAG = re.compile(r"<[a-z][^<>]*>", re.I)
_FIXED_WIDTH = re.compile(r"<meta\s(?=[^<>]*viewport)[^<>]*[\s\"',]width\s*=\s*(\d{3,4})\b", re.I)
_WIDTHS = range(200, 4097)


class Html(Packaged):
    name = "html"
    title = "Web page (HTML)"
    suffix = ".html"
    other_suffixes = (".htm",)
    language = "html"
    software = CHROMIUM
    worker = Worker("toolchains.browser.visit", CHROMIUM.needs(reserves_addresses=True))
    formats: tuple[str, ...] = ("png", "pdf")
    fills_size = True
    takes_data = True
    sample = "<!doctype html>\n<h1>Hello</h1>\n"
    guidance = (
        "Write one self-contained HTML page, with its CSS and any script inline. There is no "
        "network: no CDN, Tailwind, web fonts or remote pictures. Draw icons and pictures with "
        "inline SVG or CSS; use system-ui, serif or monospace. Load any data file with fetch(). "
        "The screenshot is taken a few seconds after loading, with nothing clicked. To lay out at "
        'another width than the evidence gives, use <meta name="viewport" content="width=390">.'
    )
    rubric = RUBRIC

    def run(self, program: str, inputs: Files, options: Options) -> Result:
        work = partial(_show, program, dict(inputs), options.size, options.format)
        return self.worker.run(work, {}, options)


TOOLCHAIN: Toolchain = Html()


def _show(program: str, inputs: Files, size: Size | None, file_format: str) -> Result:
    from toolchains.browser.site import INDEX, Website
    from toolchains.browser.visit import visit

    if not _TAG.search(program):  # a browser would show any text at all
        return Result.failure("This is not HTML: it has no tag.")
    files = {**inputs, INDEX: program.encode(errors="replace")}
    site = Website(files, program, lambda name, line, column: line + 1 if name == INDEX else None)
    fixed = _FIXED_WIDTH.search(program)
    width = int(fixed[1]) if fixed and int(fixed[1]) in _WIDTHS else None
    return visit(site, size, file_format, width)
