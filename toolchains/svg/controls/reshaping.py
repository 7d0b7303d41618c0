"""Bends, turns or stretches one tag, by rewriting only those of its numbers that change."""

import math

import numpy as np
from fontTools.misc.transform import Transform

from toolchains.editing.arranging.routes import Course, Places, pairs, places
from toolchains.editing.control import Edits, rounded
from toolchains.editing.values import Number, decimal
from toolchains.svg.controls.editor import Editor
from toolchains.svg.controls.shifting import Lead, pixels, with_lengths
from toolchains.svg.coordinates import scale_of
from toolchains.svg.literals import paths

_CENTRED = {"circle": ("cx", "cy", "r", "r"), "ellipse": ("cx", "cy", "rx", "ry")}
_FRAMED = ("x", "y", "width", "height")
_LINE = ("x1", "y1", "x2", "y2")
_LONGEST_REWRITTEN = 20_000  # characters of path data


class Reshaping:
    def __init__(self, editor: Editor, course: Course) -> None:
        self._editor, self._node, self._course = editor, editor.node, course
        self._program, self._matrix = editor.drawing.program, editor.node.own_matrix
        self._grain = 0.2 / (scale_of(self._matrix) or 1)

    def edits(self, box: tuple[float, float, float, float]) -> Edits:
        """`box` is where it shows."""
        name, attributes = self._node.name, self._editor.tag.attributes
        data = attributes.get("d" if name == "path" else "points")
        if not scale_of(self._matrix):
            return {}
        if name == "line":
            return self._lengths(_LINE, pairs(self._warp(places(self._read(_LINE)))).ravel())
        if name in (*_CENTRED, "rect", "image") and (edits := self._frame()) is not None:
            return edits
        is_cut = (
            self._node.value("mask") and not self._node.paint("stroke")[1]
        )  # as Figma's borders
        if not data or data.end - data.start > _LONGEST_REWRITTEN or is_cut:
            return self._transformed(box)
        if self._course.path:
            drawn = [(c, pairs(self._local(np.array(p))).ravel()) for c, p in self._course.path]
            return {data: " ".join(c * (name == "path") + self._spelt(p) for c, p in drawn)}
        if name == "path":
            segments = list(paths.segments(self._program, data))
            old, new = [n for each in segments for n in each.numbers], self._segments(segments)
            if [each.command for each in segments] != [command for command, _ in new]:
                return {data: " ".join(command + self._spelt(values) for command, values in new)}
            return self._numbers(old, [value for _, values in new for value in values])
        old = list(paths.points(self._program, data))
        corners = places([each.value for each in old[: len(old) // 2 * 2]])
        return self._numbers(old, pairs(self._warp(corners)).ravel().tolist())

    def _frame(self) -> Edits | None:
        """None if it would no longer be upright."""
        names = _CENTRED.get(self._node.name, _FRAMED)
        x, y, width, height = self._read(names)
        is_centred = names is not _FRAMED
        start, size = complex(x, y) - is_centred * complex(width, height), complex(width, height)
        size *= 1 + is_centred
        corner, right, far = self._warp(start + np.array([0, size.real, size]))
        size = far - corner
        if not is_centred and abs((right - corner).imag) > 5 * self._grain:
            return None
        if is_centred:
            middle = corner + size / 2
            size = complex(abs(right - corner), abs(far - right)) / 2
            corner, size = middle, (1 + 1j) * min(size.real, size.imag) if "r" in names else size
        if None in (pixels(self._editor, name) for name in names) or min(size.real, size.imag) < 0:
            return None
        return self._lengths(names, pairs([corner, size]).ravel())

    def _segments(self, segments: list[paths.Segment]) -> list[tuple[str, list[float]]]:
        """Each command stays as it is written, unless a level line has come to slope."""
        found: list[tuple[str, list[float]]] = []
        here = start = new_here = new_start = 0j
        for segment in segments:
            command, values = segment.command, [each.value for each in segment.numbers]
            kind, is_relative = command.upper(), command.islower()
            if kind == "Z":
                here, new_here = start, new_start
                found.append((command, []))
                continue
            if kind in "HV":
                values.insert(
                    kind == "H", 0 if is_relative else (here.real, here.imag)[kind == "H"]
                )
            arc = values[:5] * (kind == "A")
            old = places(values[len(arc) :]) + here * is_relative
            new = self._warp(old)
            if self._course.is_square and kind in "CQS":
                new[-2] = _in_line(old[-2], old[-1], new[-2], new[-1])
                new[0] = _in_line(old[0], here, new[0], new_here) if kind != "S" else new[0]
            values = pairs(new - new_here * is_relative).ravel().tolist()
            step = new[-1] - new_here
            if kind in "HV" and abs(step.imag if kind == "H" else step.real) < self._grain / 100:
                values = [values[kind == "V"]]
            elif kind in "HV":
                command = "l" if is_relative else "L"
            elif arc:
                values = [*self._radii(here, old[-1], arc), *arc[2:], *values]
            found.append((command, values))
            here, new_here = old[-1], new[-1]
            if kind == "M":
                start, new_start = here, new_here
        return found

    def _radii(self, start: complex, end: complex, arc: list[float]) -> list[float]:
        """They stretch as the drawing does around the arc's chord."""
        middle = (start + end) / 2
        reach = [max(abs(each) / 2, self._grain * 5) for each in pairs(end - start)[0]]
        ends = self._warp(middle + np.array([-reach[0], reach[0], -1j * reach[1], 1j * reach[1]]))
        ratios = np.abs(ends[1::2] - ends[::2]) / 2 / reach
        ratios = np.where(np.greater(reach, self._grain * 5), ratios, 1)
        return [float(radius * ratio) for radius, ratio in zip(arc, ratios, strict=False)]

    def _transformed(self, box: tuple[float, float, float, float]) -> Edits:
        """For what has no points of its own to rewrite."""
        assert self._node.parent
        old = places(
            [box[:2], (max(box[2], box[0] + 1), box[1]), (box[0], max(box[3], box[1] + 1))]
        )
        new = self._course.warp(old)
        across, down = (new[1:] - new[0]) / np.abs(old[1:] - old[0])
        change = Transform(*pairs([across, down, new[0]]).ravel()).translate(-box[0], -box[1])
        around, span = self._node.parent.matrix, Lead(self._editor).span
        matrix = around.inverse().transform(change).transform(self._matrix)
        written = f"matrix({' '.join(decimal(each, 4) for each in matrix)})"
        if "transform" in self._node.css:
            return self._editor.styled("transform", written.replace(" ", ","))
        return {span: written} if span.end else self._editor.overriding({"transform": written})

    def _warp(self, points: Places) -> Places:
        """In its own units, and rounded where they have changed."""
        rows = places(self._matrix)
        new = self._local(
            self._course.warp(points.real * rows[0] + points.imag * rows[1] + rows[2])
        )
        steps = pairs(new - points).ravel().tolist()
        return points + places([rounded(each, self._grain) for each in steps])

    def _local(self, points: Places) -> Places:
        rows = places(self._matrix.inverse())
        return np.asarray(points.real * rows[0] + points.imag * rows[1] + rows[2])

    def _read(self, names: tuple[str, ...]) -> list[float]:
        return [pixels(self._editor, name) or 0 for name in names]

    def _lengths(self, names: tuple[str, ...], values: np.ndarray) -> Edits:
        changes = zip(names, self._read(names), values.round(6).tolist(), strict=True)
        return with_lengths(self._editor, {k: new for k, old, new in changes if new != old})

    def _numbers(self, old: list[Number], new: list[float]) -> Edits:
        changes = ((n, v) for n, v in zip(old, new, strict=False) if abs(v - n.value) > 1e-7)
        return {n.span: n.written(v, self._program, self._places + 2) for n, v in changes}

    def _spelt(self, values: np.ndarray | list[float]) -> str:
        return " ".join(decimal(float(each), self._places + 1) for each in values)

    @property
    def _places(self) -> int:
        return max(0, math.ceil(-math.log10(self._grain)))


def _in_line(handle: complex, anchor: complex, new: complex, new_anchor: complex) -> complex:
    """A handle that was level with its point, or straight above it, stays so."""
    offset = handle - anchor
    x = new_anchor.real + offset.real if abs(offset.real) <= 0.07 * abs(offset) else new.real
    y = new_anchor.imag + offset.imag if abs(offset.imag) <= 0.07 * abs(offset) else new.imag
    return complex(x, y)
