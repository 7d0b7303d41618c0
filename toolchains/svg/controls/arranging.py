"""Writes a plan into an SVG. What moves as a whole is moved by the one tag that holds it."""

import itertools
from collections import defaultdict
from collections.abc import Collection, Hashable, Iterator, Mapping

from toolchains.boxes import Box, around, encloses, grown, union
from toolchains.editing.arranging.plans import Plan, stretch
from toolchains.editing.arranging.routes import Course, pairs, places
from toolchains.editing.control import Edits
from toolchains.editing.spans import Span
from toolchains.svg import coordinates, document, geometry
from toolchains.svg.controls.editor import Editor, drawing_of
from toolchains.svg.controls.page import enlarged
from toolchains.svg.controls.reshaping import Reshaping
from toolchains.svg.controls.shifting import shifted
from toolchains.svg.document import GROUP, Element
from toolchains.svg.walk import Node
from toolchains.trace import Trace


class Arranger:
    def __init__(self, program: str, trace: Trace) -> None:
        drawing = self._drawing = drawing_of(program, trace)
        rows, columns = trace.owner_map.shape
        self._elements, self._page = trace.elements, (0, 0, columns, rows)
        self._tags: dict[int, Element] = {}
        self._held: dict[Element, list[int]] = defaultdict(list)
        """The elements that each tag draws, itself or through its descendants."""
        connectors = trace.diagram.connectors if trace.diagram else ()
        self._strokes = {at for each in connectors for at in each.strokes}
        ordinals: list[int | None] = []
        for at, each in enumerate(trace.elements):
            ordinals.append(
                each.ordinal or (None if each.parent is None else ordinals[each.parent])
            )
            if each.kind != "group" and 0 < (ordinal := ordinals[at] or 0) < len(drawing.elements):
                tag = drawing.elements[ordinal]
                self._tags[at] = next(tag.iterancestors("{*}text"), tag)
                for holder in (self._tags[at], *self._tags[at].iterancestors()):
                    self._held[holder].append(at)

    def edits(self, plan: Plan) -> Edits:
        shifts = {at: by for at, by in plan.shifts.items() if at not in plan.warps}
        parts = [
            shifted(self._editor(tag), shifts[at]) for tag, at in self._holders(shifts).items()
        ]
        warped = {self._tags[at]: at for at in plan.warps if at in self._tags}
        for tag, at in warped.items():
            box = union(self._elements[each].box for each in self._held[tag])
            parts.append(Reshaping(self._editor(tag), plan.warps[at]).edits(box))
            if at in self._strokes:
                parts += self._uncovered(tag, box, plan.warps[at], plan)
        parts += self._enlarged(plan.page, plan) if plan.page else ()
        edits = Edits()
        for span, text in dict.fromkeys(itertools.chain(*map(dict.items, parts))):
            edits[span] = edits.get(span, "") * (span.start == span.end) + text
        return edits

    def grouping(self, elements: Collection[int], together: bool) -> Edits:
        """Any groups that they were in are dissolved."""
        program, tags, edits = self._drawing.program, self._drawing.tags, Edits()
        for tag, held in self._held.items():
            if (span := tags[tag].attributes.get(GROUP)) and not set(held).isdisjoint(elements):
                edits[Span(program.rindex(GROUP, 0, span.start) - 1, span.end + 1)] = ""
        taken = {tag.get(GROUP) for tag in self._held}
        name = next(each for each in map(str, itertools.count(1)) if each not in taken)
        for tag in self._holders(dict.fromkeys(elements, name)) if together else ():
            edits |= self._editor(tag).added({GROUP: name})
        return edits

    def _holders(self, fates: Mapping[int, Hashable]) -> dict[Element, int]:
        """The fewest tags that cover these elements, each with one that it holds."""
        found: dict[Element, int] = {}
        covered: set[int] = set()
        for at in fates:
            if at in covered or at not in self._tags:
                continue
            best = self._tags[at]
            for tag in list(best.iterancestors())[:-1]:
                if any(fates.get(each) != fates[at] for each in self._held[tag]):
                    break
                if self._held[tag] != self._held[best] or _binds(self._drawing.node(tag)):
                    best = tag
            found[best] = at
            covered.update(self._held[best])
        return found

    def _enlarged(self, page: Box, plan: Plan) -> Iterator[Edits]:
        """A backdrop grows with the page, and a clip that was cut to the old one goes."""
        yield enlarged(self._drawing, self._page, page)
        moving = plan.shifts.keys() | plan.warps.keys()
        for tag, held in list(self._held.items()):
            drawn, node = self._elements[held[0]], self._drawing.node(tag)
            is_backdrop = encloses(drawn.box, self._page, 2) and drawn.kind == "shape"
            if is_backdrop and tag is self._tags[held[0]] and held[0] not in moving:
                yield Reshaping(self._editor(tag), Course(stretch(self._page, page))).edits(
                    drawn.box
                )
            elif node.value("clip-path") and {*held} & moving and {*held} - moving:
                yield self._editor(tag).overriding({"clip-path": "none"})

    def _uncovered(self, tag: Element, box: Box, course: Course, plan: Plan) -> Iterator[Edits]:
        """A clip or a mask that was cut to a line's old course would hide its new one."""
        corners = course.warp(places([(x, y) for x in box[::2] for y in box[1::2]]))
        reach = grown(union([box, around(pairs(corners).tolist())]), 50)
        for node in self._drawing.node(tag).lineage()[:-1]:
            if node.value("clip-path") and plan.warps.keys() >= {*self._held[node.element]}:
                yield self._editor(node.element).overriding({"clip-path": "none"})
            for mask in map(self._drawing.by_id.get, document.urls(node.value("mask"))):
                for rectangle in () if mask is None else mask.iterchildren("{*}rect"):
                    yield self._remasked(self._drawing.child(node, rectangle), reach, plan)

    def _remasked(self, node: Node, reach: Box, plan: Plan) -> Edits:
        """The sheet that shows a line grows, and a hole in it goes with the label in that hole."""
        corners, _ = geometry.outline(node.element, "rect", node.window)
        own, editor = around(node.matrix.transformPoints(corners)), Editor(self._drawing, node)
        if node.paint("fill")[0] == "#ffffff":
            return Reshaping(editor, Course(stretch(own, union([own, reach])))).edits(own)
        labels = (at for at in plan.shifts if encloses(own, self._elements[at].box, 3))
        return next((shifted(editor, plan.shifts[at]) for at in labels), {})

    def _editor(self, tag: Element) -> Editor:
        return Editor(self._drawing, self._drawing.node(tag))


def _binds(node: Node) -> bool:
    """It has a translation to change, or something that must go with what it holds."""
    translates = coordinates.transform(node.value("transform"))[4:] != (0, 0)
    has_effect = any(map(node.value, ("clip-path", "mask", "filter")))
    return translates or has_effect or node.name in ("switch", "svg")
