"""Sets what can be read off a chart's target: colours, values, size, limits, margins and type."""

import functools
from collections.abc import Callable, Iterable, Iterator, Sequence

import numpy as np
from PIL import Image

from paircoder.figures.compare import PictureComparison, compare, finding_of
from paircoder.figures.findings.chart.search import ChartComparison
from paircoder.fit import wishes
from paircoder.fit.record import Change, after, apply
from paircoder.fit.renderer import Deadline
from paircoder.fit.wishes import Handles, Wish
from paircoder.records.outline import lines_of
from paircoder.records.pins import Pin, complaints
from paircoder.verify.offers import Redrawable, control_for
from paircoder.verify.verifier import Verifier
from toolchains import InputError
from toolchains.editing.handle import Handle
from toolchains.editing.spans import Span

_TRIES = 3
"""Of one step. A statement that is added takes one setting, and the next try adds the others."""
_NO_WORSE = 0.002

Step = Callable[[ChartComparison, Handles], Iterable[Wish]]


def line_at(program: str, span: Span) -> int:
    return program.count("\n", 0, span.start) + 1


def pinned_lines(pins: Sequence[Pin], program: str) -> set[int]:
    kept, rows = {pin.kept for pin in pins}, program.split("\n")
    return {number for number, row in enumerate(rows, 1) if kept and kept & {*lines_of(row)}}


class ReadOff:
    """Each step is made through the chart's controls, and kept if the score does not fall."""

    def __init__(
        self,
        verifier: Verifier,
        target: Image.Image,
        program: str,
        pins: Sequence[Pin],
        deadline: Deadline,
    ) -> None:
        self._verifier, self._target, self._original = verifier, target, program
        self._pins, self._deadline = pins, deadline
        self._found: PictureComparison | None = None
        self.program, self.changes = program, tuple[Change, ...]()
        self.without_layout = self.changes
        self.renders, self.notes = 0, list[str]()

    @property
    def is_settled(self) -> bool:
        """Pixels can lead a search further only where they could come to agree: if one tool drew
        both pictures, or if the axes could not be read."""
        chart = self._found and self._found.chart
        if not chart:
            return False
        is_read = any(each.line for each in chart.pairs)
        return (is_read and not chart.scene.is_exact) or self._is_same

    @property
    def _is_same(self) -> bool:
        chart = self._found and self._found.chart
        return bool(chart and np.array_equal(chart.scene.target, chart.scene.drawn))

    def run(self, data: bool) -> None:
        self._found = self._compared(self.program)
        self._take_all(_colours, *[_values] * data, wishes.limits)
        self.without_layout = self.changes
        self._take_all(wishes.figure_size, wishes.margins, wishes.type_sizes, wishes.sizes)
        if self._found and (chart := self._found.chart):
            self._doubt(chart, "It was left alone" + ", since it is not written out" * data)

    def _take_all(self, *steps: Step) -> None:
        for step in steps:
            for _ in range(_TRIES):
                if self._is_same or self._deadline.is_set() or not self._take(step):
                    break

    def _compared(self, program: str) -> PictureComparison | None:
        self.renders += 1
        draft = Redrawable(program, self._verifier.toolchain, None, self._verifier.draw)
        drawn = draft.drawn(program)
        return compare(self._target, *drawn, self._verifier.described) if drawn else None

    def _take(self, step: Step) -> bool:
        """Whether some of its wishes are still to be met."""
        if not (self._found and (chart := self._found.chart)):
            return False
        handle = self._handles(chart)
        wanted = list(step(chart, handle))
        made, are_all = self._changes(wanted, handle, is_data=step is _values)
        changes = after(self._original, self.changes, made)
        program = apply(self._original, changes)
        if not made or {*complaints(self._pins, program)} - {*complaints(self._pins, self.program)}:
            return False
        found = self._compared(program)
        # Half of a step, or a new size, may be worse until the rest has followed.
        is_final = are_all and step is not wishes.figure_size
        if not found or (is_final and found.score < self._found.score - _NO_WORSE):
            return False
        self._found, self.program, self.changes = found, program, changes
        return not are_all

    def _handles(self, chart: ChartComparison) -> Handles:
        return functools.cache(
            functools.partial(Handle, self.program, self._verifier.toolchain, chart.scene.trace)
        )

    def _changes(
        self, wanted: list[Wish], handle: Handles, is_data: bool
    ) -> tuple[list[Change], bool]:
        """Also whether they hold every wish: two that add a statement at one place cannot both."""
        made: dict[Span, Change] = {}
        pinned, are_all = pinned_lines(self._pins, self.program), True
        for wish in wanted:
            own = handle(wish.element)
            if not (control := own.control(wish.key)) or control.line in pinned:
                continue
            try:
                edits = own.edits(wish.key, wish.value)
            except InputError:
                continue
            name = control.label.lower() + (
                f" of {own.element.name}" if wish.element and own.element else ""
            )
            clashing = [
                e for e in made for span in edits if e.start <= span.end and span.start <= e.end
            ]
            for span, text in edits.items():
                is_keyword = span.start == span.end and text.startswith(", ")
                if (
                    clashing == [span]
                    and is_keyword
                    and made[span].after.startswith(", ")
                    and text.partition("=")[0] not in made[span].after
                ):
                    more = {"after": made[span].after + text, "name": f"{made[span].name}, {name}"}
                    made[span] = made[span].model_copy(update=more)
                elif clashing:
                    are_all &= span.start != span.end
                else:
                    made[span] = Change(
                        line=line_at(self.program, span),
                        name=name,
                        before=self.program[span.start : span.end],
                        after=text,
                        is_data=is_data,
                        start=span.start,
                        end=span.end,
                    )
        return list(made.values()), are_all

    def _doubt(self, chart: ChartComparison, outcome: str) -> None:
        handle, lines = self._handles(chart), set[int]()
        for each in wishes.offered(chart, "value"):
            own = handle(each.element or 0)
            control = own.control(control_for(finding_of(chart, each), own) or "")
            lines.add((control.line if control else own.element and own.element.line) or 0)
        if lines := lines - {0}:
            # Numbered as in the original program.
            added = [(c.line, c.after.count("\n") - c.before.count("\n")) for c in self.changes]
            shown = sorted({e - sum(more for at, more in added if at < e) for e in lines})
            where = f"line{'s' * (len(shown) > 1)} {', '.join(map(str, shown))}"
            self.notes.append(f"The data on {where} may differ from the target's. {outcome}.")


def _offered(kind: str, found: ChartComparison, handle: Handles) -> Iterator[Wish]:
    for each in wishes.offered(found, kind):
        key = each.element is not None and control_for(
            finding_of(found, each), handle(each.element)
        )
        if key and each.element is not None and each.offer:
            yield Wish(each.element, key, each.offer)


_colours = functools.partial(_offered, "colour")
_values = functools.partial(_offered, "value")
