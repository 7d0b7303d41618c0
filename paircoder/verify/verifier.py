"""Runs a program once, and gathers the evidence that a review is grounded in."""

import dataclasses
import functools
import logging
import re
import threading
import time
from dataclasses import dataclass
from typing import Any, Self

from PIL import Image

from paircoder.figures.finding import Finding
from paircoder.inputs.projects import files_for_runs
from paircoder.inputs.storing import open_chart
from paircoder.inputs.targets import LONGEST_SIDE
from paircoder.inputs.task import Brief
from paircoder.log.state import State
from paircoder.records.blobs import Blob, Blobs
from paircoder.records.evidence import Choice, Evidence, Trial
from paircoder.records.pictures import open_flat, plain_colour, store_picture
from paircoder.verify.modelling import look_at_model
from toolchains import (
    Diagnostic,
    Limits,
    Options,
    PairCoderError,
    Result,
    SetupError,
    Toolchain,
    interpreters,
)
from toolchains.base import FigureChoice, Files, Size, warning
from toolchains.chart import Chart
from toolchains.paper import Paper
from toolchains.project import ProjectFiles
from toolchains.rasters import WHITE, as_png, on_ground, untrusted_png
from toolchains.trace import Trace

_LARGEST = (2 * LONGEST_SIDE, 2 * LONGEST_SIDE)
_IN_STYLE = (1024, 1024)
"""A chart that is one column wide would have too few pixels to be judged by."""
_BLANK = "The render is blank: the program drew nothing that can be seen."
_PASTED = "This pastes in a raster picture instead of drawing it. Draw it with real shapes."
_UNCHECKED = (
    "PairCoder could not {}, through a fault of its own. The program ran and needs no change "
    "for this, but has no score and no findings."
)
_NO_PROJECT = (
    "The program runs alone here, without the files around it. Name their folder with "
    "--project DIR, or start with `paircoder open` and the program's path."
)
# As Python, numpy, Node, OpenSCAD, TeX, Icarus and the C compiler put it.
_MISSING_FILE = re.compile(
    r"No such file|FileNotFoundError|ENOENT|\S\.\w+'? not found|Can't open|find module '\."
)

Faults = tuple[Diagnostic, ...]

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Verifier:
    """Runs and judges programs for one brief."""

    brief: Brief
    toolchain: Toolchain
    blobs: Blobs
    limits: Limits
    cancel: threading.Event = dataclasses.field(default_factory=threading.Event)
    checks_data_use: bool = True
    requires_packages: bool | None = None
    """A missing package is a matter of set-up, and no fault. By default, in the brief's program."""
    has_persons_work: bool = False

    @classmethod
    def of(
        cls, state: State, toolchain: Toolchain, blobs: Blobs, cancel: threading.Event | None = None
    ) -> Self:
        """For a session's brief, within its limits."""
        latest, cancel = state.latest, cancel or threading.Event()
        # A person who has asked for something may want the program to do without the package.
        is_own = bool(latest and (latest.by_hand or not latest.author) and not state.unanswered)
        limits = state.settings.limits
        verifier = cls(state.brief, toolchain, blobs, limits, cancel, requires_packages=is_own)
        by_hand = any(each.by_hand for each in state.rounds)
        return dataclasses.replace(verifier, has_persons_work=by_hand)

    @property
    def ground(self) -> str:
        """The colour on which renders are seen and compared."""
        return self.brief.target.picture.ground if self.brief.target else WHITE

    @functools.cached_property
    def project(self) -> ProjectFiles | None:
        project = self.brief.project
        return files_for_runs(project, self.blobs, self.limits) if project else None

    def run(
        self,
        program: str,
        file_format: str = "png",
        tests: str | None = None,
        size: Size | None = None,
        *,
        trace: bool = False,
        paper: Paper | None = None,
    ) -> Result:
        """Drawn at the target's size, unless another is given."""
        inputs = self.inputs()
        if tests:
            inputs.pop(self.brief.tests.path if self.brief.tests else "", None)
            inputs[self.toolchain.test_formats[0].path] = tests.encode()
        options = self.options(size, format=file_format, trace=trace, paper=paper)
        return self.toolchain.run(program, inputs, options)

    def draw(self, program: str) -> Result:
        """With a trace, and on the target's ground."""
        return _laid_on(self.ground, self.run(program, trace=True))

    @property
    def described(self) -> Chart | None:
        """The description of a PDF or SVG target."""
        return open_chart(self.blobs, self.brief.target)

    def verify(self, program: str, navigator_tests: str | None = None) -> Evidence:
        started = time.monotonic()
        result, seen = self._examine(program)
        if program == self.brief.code if self.requires_packages is None else self.requires_packages:
            self._require_packages(result)
        if self.requires_packages and self._lacks_what_is_near(result):
            raise SetupError(f"{result.errors[0].message.rstrip('.')}. {_NO_PROJECT}")
        diagnostics = list(result.diagnostics)
        ok = not any(each.severity == "error" for each in diagnostics)
        if not ok and "original.csv" in self.brief.inputs:
            diagnostics.append(warning("data.csv is a tidied copy. original.csv is as saved."))
        if program == self.brief.code and self._misses_neighbour(result):
            diagnostics.append(warning(_NO_PROJECT))
        if seen.get("unchecked"):
            failed = (
                "compare the render with the target" if self.brief.target else "check the render"
            )
            diagnostics.append(warning(_UNCHECKED.format(failed)))
        if not ok and self.brief.target:
            seen["score"] = 0.0
        trial = self.run(program, tests=navigator_tests) if navigator_tests else None
        if trial and "render" not in seen:
            seen |= self._illustration(trial)
        return Evidence(
            ok=ok,
            diagnostics=tuple(diagnostics),
            facts=result.facts,
            output=result.output,
            tests=result.tests,
            trial=Trial.of(trial) if trial else None,
            pasted=result.pasted,
            figures=tuple(map(self._choice, result.figures)),
            figure=result.figure,
            read=self._newly_read(),
            seconds=time.monotonic() - started,
            **seen,
        )

    def files_read(self) -> dict[str, bytes]:
        """From the project, by its runs so far."""
        return dict(sorted(self.project.read.items())) if self.project else {}

    def _newly_read(self) -> dict[str, Blob]:
        known = set(self.brief.project.read if self.brief.project else ())
        read = self.files_read().items()
        return {name: self.blobs.put(content) for name, content in read if name not in known}

    def _require_packages(self, result: Result) -> None:
        error = next((each for each in result.errors if each.missing), None)
        if not (error and (module := error.missing)) or self._misses_neighbour(result):
            return
        advice = interpreters.lacking(module, self.brief.python)
        if own := self.brief.own_python:
            advice = (
                f"The program imports {module}, which is not installed here. "
                f"Its project has an environment of its own. Run it with that: --python {own}"
            )
        elif not (self.brief.project or self.brief.python):
            advice = f"{advice}\nIf it is a module of your own, name its folder with --project DIR."
        raise SetupError(f"{advice}\nPython says: {error.message}")

    def _choice(self, figure: FigureChoice) -> Choice:
        picture = untrusted_png(figure.thumbnail, _LARGEST)
        thumbnail = picture and self.blobs.put(as_png(on_ground(picture, WHITE)))
        return Choice(name=figure.name, line=figure.line, thumbnail=thumbnail)

    def _misses_neighbour(self, result: Result) -> bool:
        said = " ".join(each.message for each in result.errors)
        is_missing = self._lacks_what_is_near(result) or bool(_MISSING_FILE.search(said))
        return is_missing and not self.brief.project

    def _lacks_what_is_near(self, result: Result) -> bool:
        """It failed for want of a file that its folder has. No model could mend that."""
        said = " ".join(each.message for each in result.errors)
        words, near = set(re.findall(r"[\w.-]*\w", said)), self.brief.neighbours
        if _MISSING_FILE.search(said) or any(each.missing for each in result.errors):
            return any({name, name.partition(".")[0]} & words for name in near)
        return any("." in name and name in words for name in near)

    def _examine(self, program: str) -> tuple[Result, dict[str, Any]]:
        """The result, with any fault in what it made, and the evidence's fields for that."""
        formats = self.toolchain.formats
        result = self.run(program, "glb" if "glb" in formats else "png", trace=True)
        # Tests can give a component what it needs to show anything, which a bare render cannot.
        tested = result.tests and not self.brief.target
        if result.errors or tested or not {"glb", "png"} & set(formats):
            return result, self._illustration(result)
        if "glb" in formats:
            options = Options(limits=self.limits, cancel=self.cancel)
            return look_at_model(result, self.brief.target, self.blobs, options)
        faults, seen = self._look(program, result)
        return result.model_copy(update={"diagnostics": faults + result.diagnostics}), seen

    def _illustration(self, result: Result) -> dict[str, Any]:
        png = result.artifacts.get("png", b"")
        picture = untrusted_png(png, _LARGEST)
        return {"render": store_picture(self.blobs, picture, png)} if picture else {}

    def _look(self, program: str, result: Result) -> tuple[Faults, dict[str, Any]]:
        """Why the render does not count, if it does not, and the evidence's picture fields."""
        png = result.artifacts.get("png", b"")
        render = untrusted_png(png, _LARGEST)
        if render is None:
            return (Diagnostic(message="The program made no picture that can be read."),), {}
        seen: dict[str, Any] = {"render": store_picture(self.blobs, render, png, self.ground)}
        trace = result.trace
        trace = trace if trace and trace.owner_map.shape == render.size[::-1] else None
        if trace:
            seen["trace"] = self.blobs.put(trace.model_dump_json().encode())
        target, render = self.brief.target, on_ground(render, self.ground)
        wanted = open_flat(self.blobs, target.picture) if target else None
        if plain_colour(render) and not (wanted and plain_colour(wanted)):
            return (Diagnostic(message=_BLANK),), seen
        if result.pasted:
            return (Diagnostic(message=_PASTED),), seen
        try:
            faults, doubts = self._data_use(program, png, trace)
            if faults:
                return faults, seen
            seen |= self._judge(program, wanted, render, seen["render"].preview, trace)
            return (), seen | {"checks": doubts + seen.get("checks", ())}
        except PairCoderError:
            raise
        except Exception:
            _log.exception("Checking a render failed")
            return (), seen | {"unchecked": True}

    def _data_use(
        self, program: str, png: bytes, trace: Trace | None
    ) -> tuple[Faults, tuple[Finding, ...]]:
        is_read = not any(each.unread for each in self.brief.data_files)
        if not (self.checks_data_use and is_read and "data.csv" in self.brief.inputs):
            return (), ()
        from paircoder.verify import data_use

        def run(inputs: Files) -> Result:
            return self.toolchain.run(program, inputs, self.options(trace=True))

        return data_use.check(run, self.inputs(), program, png, trace)

    def _judge(
        self,
        program: str,
        wanted: Image.Image | None,
        render: Image.Image,
        preview: Blob,
        trace: Trace | None,
    ) -> dict[str, Any]:
        """Against a target, or a reference's style, or else the needs of print alone."""
        seen: dict[str, Any] = {}
        if trace and (not wanted or self.brief.borrows_look):
            from paircoder.figures.checks import check  # these take long to import
            from paircoder.verify.data_use.categories import numbers_as_categories

            seen["checks"] = numbers_as_categories(trace) + check(render, trace)
        elif trace and trace.diagram and wanted:
            from paircoder.figures.checks.diagrams import diagram_faults

            seen["checks"] = diagram_faults(render, trace, wanted)
        if trace and (style := self.brief.style):
            from paircoder.figures.style.house import departures

            seen["checks"] = departures(render, trace, style) + seen.get("checks", ())
        if not (wanted and (target := self.brief.target)):
            return seen
        from paircoder.verify import matching, offers

        draft = offers.Redrawable(program, self.toolchain, trace, self.draw)
        if self.brief.borrows_look:
            return seen | matching.match_style(wanted, target.shrunk_by, render, draft)
        return seen | matching.match(
            wanted, target.shrunk_by, self.described, render, preview, draft, self.blobs
        )

    def inputs(self) -> dict[str, bytes]:
        return {name: self.blobs.get(blob) for name, blob in self.brief.inputs.items()}

    def options(self, size: Size | None = None, **more: Any) -> Options:
        picture = self.brief.target.picture if self.brief.target else None
        size = size or ((picture.width, picture.height) if picture else None)
        usual = Options(
            size or (_IN_STYLE if self.brief.style else None),
            limits=self.limits,
            cancel=self.cancel,
            project=self.project,
            figure=self.brief.figure,
            python=self.brief.python,
            is_users=self.brief.code is not None,
            keeps_pictures=self.has_persons_work or self.brief.code is not None,
            fonts={name: self.blobs.get(each.content) for name, each in self.brief.fonts.items()},
        )
        return dataclasses.replace(usual, **more)


def _laid_on(ground: str, result: Result) -> Result:
    """With an opaque picture, where the white that its readers assume would be wrong."""
    if ground == WHITE or not (picture := untrusted_png(result.artifacts.get("png"), _LARGEST)):
        return result
    png = as_png(on_ground(picture, ground), compress_level=1)
    return result.model_copy(update={"artifacts": {**result.artifacts, "png": png}})
