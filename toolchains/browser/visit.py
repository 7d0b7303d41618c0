"""Inside a worker: opens a site, lets it settle, and takes its picture."""

import base64
import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from toolchains.base import Diagnostic, Result, Size, warning
from toolchains.browser.devtools import BrowserError, Message, Tab, open_tab
from toolchains.browser.monitor import PageMonitor
from toolchains.browser.screens import Screen, screen_for
from toolchains.browser.site import Website, page_address
from toolchains.rasters import as_png, is_pasted, open_png
from toolchains.sandbox import OutOfTime
from toolchains.text import shorten

_LONGEST_PAGE = 4000
_SETTLING_MS = 3000
_MS_PER_SCROLL = 500
_PIXELS_PER_INCH = 96
_STEADY, _SURVEY = (Path(__file__).with_name(name) for name in ("steady.js", "survey.js"))


class Unsettled(Result):
    """The page was still busy at the time limit, so the job must end with this."""


def visit(site: Website, size: Size | None, file_format: str, width: int | None = None) -> Result:
    """The picture is of exactly `size`. With none, it is of the whole page on a desktop."""
    screen = screen_for(size, width)
    try:
        with open_tab() as tab:
            monitor = PageMonitor(tab, site)
            try:
                page = _LoadedPage(tab, screen, size)
                found = page.ask("survey()")
                artifact, notes = _printed(page) if file_format == "pdf" else (page.png(), [])
            except OutOfTime as error:
                return Unsettled.failure(str(error), monitor.line_running())
        pasted = file_format == "png" and _is_pasted(artifact, site, screen, size)
    except BrowserError as error:
        return Result.failure(f"Chromium gave up on the page: {error}.")
    result = Result(
        diagnostics=(*monitor.diagnostics(), *_lacking(found), *notes),
        facts=tuple(map(shorten, _facts(found, screen, page.height_shown))),
        pasted=pasted,
    )
    if result.errors and (file_format != "png" or is_blank(artifact)):
        return result
    return result.model_copy(update={"artifacts": {file_format: artifact}})


def is_blank(png: bytes) -> bool:
    return open_png(png).getcolors(maxcolors=1) is not None


class _LoadedPage:
    """Loaded, settled and standing still."""

    def __init__(self, tab: Tab, screen: Screen, size: Size | None) -> None:
        self._tab, self._screen, self._size = tab, screen, size
        tab.send(
            "Emulation.setDeviceMetricsOverride",
            width=screen.width,
            height=screen.height,
            deviceScaleFactor=screen.scale,
            mobile=False,
        )
        tab.send("Emulation.setEmulatedMedia", media="screen")
        tab.send("Page.addScriptToEvaluateOnNewDocument", source=_STEADY.read_text())
        tab.call("Animation.setPlaybackRate", playbackRate=0)
        frame = tab.call("Page.navigate", url=page_address())["frameId"]
        self._pass_time(_SETTLING_MS)
        self._world = tab.call("Page.createIsolatedWorld", frameId=frame)["executionContextId"]
        self.ask(_SURVEY.read_text())
        self.height_shown = screen.height
        if size is None:
            self.height_shown = max(screen.height, min(self.ask("pageSize()")[1], _LONGEST_PAGE))
        self.is_long = self.height_shown > screen.height
        # Pages fade their sections in as these come into view.
        step = math.ceil(screen.height * 2 / 3)
        for top in (*range(step, self.height_shown - screen.height + step, step), 0):
            self.ask(f"lookAt({top})")
            self._pass_time(_MS_PER_SCROLL)
        self.ask("freeze()")

    def ask(self, script: str) -> Any:
        return self._evaluate(script, contextId=self._world)

    def png(self) -> bytes:
        beyond = {"clip": self._clip(self.height_shown), "captureBeyondViewport": True}
        png = self._screenshot(**beyond) if self.is_long else self._screenshot()
        picture = open_png(png)
        if self._size in (None, picture.size):
            return png
        assert self._size
        return as_png(picture.crop((0, 0, *self._size)))  # a fraction of a CSS pixel was rounded up

    def first_screenful(self, fineness: int) -> bytes:
        return self._screenshot(clip=self._clip(self._screen.height, fineness / self._screen.scale))

    def pdf(self) -> bytes:
        """One PDF page per window height, so that `100vh` means what it does in the picture."""
        printed = self._tab.call(
            "Page.printToPDF",
            paperWidth=self._screen.width / _PIXELS_PER_INCH,
            paperHeight=self._screen.height / _PIXELS_PER_INCH,
            pageRanges="1" if self._size else "",
            printBackground=True,
            **{f"margin{side}": 0 for side in ("Top", "Right", "Bottom", "Left")},
        )
        return base64.b64decode(printed["data"])

    def _clip(self, height: int, scale: float = 1) -> Message:
        return {"x": 0, "y": 0, "width": self._screen.width, "height": height, "scale": scale}

    def _screenshot(self, **params: object) -> bytes:
        return base64.b64decode(self._tab.call("Page.captureScreenshot", **params)["data"])

    def _pass_time(self, milliseconds: int) -> None:
        self._evaluate(f"__passTime({milliseconds})")

    def _evaluate(self, script: str, **world: int) -> Any:
        reply = self._tab.call(
            "Runtime.evaluate", expression=script, awaitPromise=True, returnByValue=True, **world
        )
        if "exceptionDetails" in reply:
            raise BrowserError("it has no document that can be shown")
        return reply["result"].get("value")


def _printed(page: _LoadedPage) -> tuple[bytes, list[Diagnostic]]:
    """Only the first page can be compared: a page break moves all that follows it."""
    from toolchains.print_layout import proofing

    preview, pdf = proofing.opened(page.first_screenful(proofing.FINENESS)), page.pdf()
    boxes = proofing.differences(preview, proofing.pdf_drawn(pdf, preview.size), on_paper=True)
    if page.is_long:
        boxes = [box for box in boxes if box[3] < 1]
    if not boxes:
        return pdf, []
    return proofing.pdf_covered(pdf, preview, boxes), [warning(proofing.embedded("pdf", boxes))]


def _is_pasted(png: bytes, site: Website, screen: Screen, size: Size | None) -> bool:
    bare = site.without_rasters()
    if bare is None:
        return False
    with open_tab() as tab:
        PageMonitor(tab, bare, quiet=True)
        return is_pasted(png, _LoadedPage(tab, screen, size).png())


def _facts(found: Message, screen: Screen, height_shown: int) -> list[str]:
    width, height = found["size"]
    facts = [f"The window is {screen}."]
    if height > height_shown:
        facts.append(f"The page is {height} high; the picture shows its first {height_shown}.")
    elif height > screen.height:
        facts.append(f"The page is {height} high, and the picture shows all of it.")
    if width > screen.width:
        culprit = f", as far as {found['sticksOut']} reaches" if found["sticksOut"] else ""
        facts.append(f"The page overflows sideways by {width - screen.width}{culprit}.")
    return facts


def _lacking(found: Message) -> Iterator[Diagnostic]:
    if families := ", ".join(found["missingFonts"][:5]):
        yield warning(shorten(f"Not installed, so the next font stands in: {families}."))
    if letters := found["missingLetters"][:20]:
        yield warning(f"No installed font has '{letters}', so boxes are drawn.")
    if len(classes := found["unstyled"][:4]) > 1:
        said = f"There is no Tailwind, so classes such as {', '.join(classes)} do nothing."
        yield Diagnostic(message=shorten(said))
