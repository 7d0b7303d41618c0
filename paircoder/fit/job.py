"""One fit, from the first render to the last check."""

import dataclasses
import math
import time
from collections.abc import Callable, Sequence

from paircoder.figures.box import Box
from paircoder.figures.overlay import shrunk_to
from paircoder.fit import pixels
from paircoder.fit.frame import cut_out, locate
from paircoder.fit.reading import ReadOff, line_at, pinned_lines
from paircoder.fit.record import Change, Fit, Progress, after, apply
from paircoder.fit.renderer import Deadline, Renderer, Stopped
from paircoder.fit.search import FitSearch
from paircoder.inputs.storing import Target
from paircoder.records.blobs import Staged
from paircoder.records.evidence import Evidence
from paircoder.records.pictures import open_flat
from paircoder.records.pins import Pin, complaints
from paircoder.verify.verifier import Verifier
from toolchains import InputError
from toolchains.editing.base import Tunable
from toolchains.editing.parameters import Binding, Variant

_SCORE_TOLERANCE = 0.003
"""By which the score may fall."""
_REFUSED = "Some changes were dropped, because the picture was no better for them."


class FitJob:
    def __init__(
        self,
        verifier: Verifier,
        target: Target,
        program: str,
        pins: Sequence[Pin],
        on_progress: Callable[[Progress], None],
    ) -> None:
        self._started = time.monotonic()
        self._verifier = dataclasses.replace(verifier, blobs=Staged(verifier.blobs))
        self._program, self._pins, self._on_progress = program, pins, on_progress
        self._picture = self._wanted = open_flat(verifier.blobs, target.picture)
        self._notes: list[str] = []

    def run(self, toolchain: Tunable, kind: type[FitSearch], data: bool, seconds: float) -> Fit:
        draft = self._verifier.verify(self._program)
        if self._verifier.cancel.is_set():
            return self._unchanged(0)
        if not (draft.ok and draft.render):
            raise InputError(f"Only a program that runs can be fitted ({draft.errors[0]})")
        render = open_flat(self._verifier.blobs, draft.render)
        frame = locate(self._picture, render) if kind.can_move_all else None
        if frame and math.dist(render.size, self._picture.size) >= 2:
            self._wanted = cut_out(self._picture, frame)
            self._notes.append("The target has other margins. They were left out of the match.")
        before = self._error(self._program, draft)
        self._on_progress(Progress(share=0, error=before, renders=0))
        if not before:
            return self._unchanged(before)
        last_check = min(1.5 * draft.seconds + 0.2, seconds / 4)
        deadline = Deadline(self._verifier.cancel, self._started + seconds - last_check)
        read = ReadOff(self._verifier, self._picture, self._program, self._pins, deadline)
        if toolchain.subject == "chart":
            read.run(data)
            self._notes += read.notes
        tried, renders = [read.changes, read.without_layout], read.renders
        if not read.is_settled:
            renderer = self._renderer(toolchain, kind, read.program, frame, deadline, draft.seconds)
            self._search(search := kind(renderer), before)
            later = (self._changes(search, each, read.program) for each in search.fallbacks())
            # `after` joins changes that touch, as the numbers of a path do.
            tried[:0] = [
                after(self._program, read.changes, e) if read.changes else e for e in later
            ]
            renders += renderer.renders
        made = self._checked(tried, draft.score or 0, before) or self._unchanged(before)
        self._on_progress(Progress(share=1, error=made.after, renders=renders))
        return made

    def _renderer(
        self,
        toolchain: Tunable,
        kind: type[FitSearch],
        program: str,
        frame: Box | None,
        deadline: Deadline,
        seconds_a_render: float,
    ) -> Renderer:
        side, pinned = max(self._wanted.size), pinned_lines(self._pins, program)
        size = shrunk_to(self._wanted.size, side / math.ceil(side / kind.longest_side))
        space = toolchain.parameters(program, size, lambda at: line_at(program, at) not in pinned)
        if frame and self._wanted is self._picture:
            space.start_within(frame.within(Box(0, 0, *self._picture.size), (1, 1)))
        return Renderer(self._verifier, space, self._wanted, size, deadline, 3 * seconds_a_render)

    def _search(self, search: FitSearch, before: float) -> None:
        renderer, deadline = search.renderer, search.renderer.deadline
        end = deadline.at
        deadline.at -= search.settling * (end - time.monotonic())
        closest, least, is_late = search.space.draft, before, False
        try:
            # The search may see a smaller picture, where all errors are smaller.
            scale = before / (pixels.error(renderer.render(closest), renderer.target) or before)
            for share in search.approach():
                render, png = renderer.render(search.best), None
                if (error := scale * pixels.error(render, renderer.target)) < least:
                    closest, least, png = search.best, error, pixels.encode(render)
                news = Progress(share=share, error=least, renders=renderer.renders, png=png)
                self._on_progress(news)
        except Stopped:
            search.best, is_late = closest, True
        deadline.at = end
        try:
            search.settle()
        except Stopped:
            is_late = True
        self._notes += [*search.notes, *["Time ran out. Fitting again may get closer."] * is_late]

    def _checked(self, tried: list[tuple[Change, ...]], score: float, before: float) -> Fit | None:
        """By the ordinary run, which alone decides."""
        known = {*complaints(self._pins, self._program)}
        for changes in dict.fromkeys(tried):
            program = apply(self._program, changes)
            if not changes or {*complaints(self._pins, program)} - known:
                continue
            evidence = self._verifier.verify(program)
            scores = evidence.ok and (evidence.score or 0) >= score - _SCORE_TOLERANCE
            if scores and (error := self._error(program, evidence)) < before:
                notes = tuple(self._notes)
                return Fit(
                    before=before, after=error, changes=changes, program=program, notes=notes
                )
            self._notes += [_REFUSED] * (_REFUSED not in self._notes)
        return None

    def _changes(self, search: FitSearch, variant: Variant, program: str) -> tuple[Change, ...]:
        return tuple(
            Change(
                line=line_at(program, span),
                name=changed.name,
                before=program[span.start : span.end],
                after=text,
                is_data=isinstance(changed, Binding) and changed.number.is_data,
                start=span.start,
                end=span.end,
            )
            for changed, span, text in sorted(search.space.edits(variant), key=lambda each: each[1])
        )

    def _error(self, program: str, evidence: Evidence) -> float:
        if self._wanted is self._picture and evidence.render:
            png = self._verifier.blobs.get(evidence.render.png)
        else:
            png = self._verifier.run(program, size=self._wanted.size).artifacts.get("png", b"")
        if (render := pixels.decode(png, self._wanted.size, self._verifier.ground)) is None:
            return 255
        return pixels.error(
            pixels.centred(render, self._wanted.size), pixels.of_image(self._wanted)
        )

    def _unchanged(self, error: float) -> Fit:
        notes = ["Fit was cancelled."] if self._verifier.cancel.is_set() else self._notes
        return Fit(before=error, after=error, program=self._program, notes=tuple(notes))
