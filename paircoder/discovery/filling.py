"""Fills a sheet's blanks from the leader, and gives the sheet back."""

from collections.abc import Iterator, Sequence
from pathlib import PurePath
from typing import Any, NamedTuple

from paircoder.discovery.running import Evaluator
from paircoder.events import Event
from paircoder.events import discovery as d
from paircoder.inputs.files import File
from paircoder.log.discovery_state import Discovery
from paircoder.records.blobs import Blobs
from paircoder.records.sheets import Doubt, FilledCell, SheetRow, cells_of, pack_cells, rows_of
from paircoder.synthesis.doubts import FAILED, Doubter, Verdict, most_telling
from paircoder.synthesis.examples import Example, Inputs, key_of, value_of
from paircoder.synthesis.likeness import varied
from paircoder.synthesis.spelling import Spelling, cell_of
from paircoder.tables.filling import Entry, filled_text

REASONS: dict[Doubt, str] = {
    "rivals": "Rules that fit your examples disagree here",
    "spelling": "Your examples do not show how this is written",
    "unlike": "This row is unlike every example",
    "constant": "Every example has the same result, which says little of the rule",
    "misses": "The rule gets some of your examples wrong",
    "fails": "The rule fails on this row",
    "missing": "A value that the rule needs is missing",
}
_MOST_QUESTIONS = 20


class Line(NamedTuple):
    """A row of the sheet as it stands. Examples and inputs that were typed have no number."""

    row: SheetRow
    example: Example | None
    filled: FilledCell | None
    instead: str | None = None
    """What the leader would put there, if the example looks like a slip."""

    @property
    def key(self) -> str:
        return key_of(self.row.args)

    @property
    def text(self) -> str:
        if self.example:
            return cell_of(self.example)
        return self.row.result or (self.filled.text if self.filled else "")

    @property
    def is_marked(self) -> bool:
        return self.instead is not None or bool(self.filled and self.filled.doubt)


def fill(evaluator: Evaluator) -> list[Event]:
    now = evaluator.now
    unfilled = evaluator.unfilled()
    inputs = unfilled if now.contenders else []
    programs = [now.candidate(number).program for number in now.contenders if inputs]
    columns = [[each.value for each in evaluator.call(program, inputs)] for program in programs]
    judged = list(_judged(now, inputs, columns)) if inputs else []
    cells = {key_of(args): cell for args, (cell, _) in zip(inputs, judged, strict=True)}
    questions = [
        d.Question(args=inputs[place], answers=_answers(now, [each[place] for each in columns]))
        for place in most_telling([verdict for _, verdict in judged])[:_MOST_QUESTIONS]
    ]
    if not now.contenders:  # with no rule yet, any new kind of row would help
        questions = [d.Question(args=each) for each in varied(unfilled, _MOST_QUESTIONS)]
    questions = [each for each in questions if key_of(each.args) not in now.declined]
    rows = rows_of(now.sheet, evaluator.blobs)
    named = {*(key_of(each.args) for each in questions), *(each.key for each in now.slips)}
    keys = [*(key_of(row.args) for row in rows if not row.result), *map(key_of, now.tried)]
    filled = d.Filled(
        candidates=now.contenders,
        cells=evaluator.blobs.put(pack_cells(cells)),
        count=sum(key in cells for key in keys),
        doubtful=sum(key in cells and bool(cells[key].doubt) for key in keys),
        lines={key: row.line for row in rows[::-1] if (key := key_of(row.args)) in named},
        questions=tuple(questions),
    )
    return [filled]


def _judged(
    now: Discovery, inputs: Sequence[Inputs], columns: list[list[str | None]]
) -> Iterator[tuple[FilledCell, Verdict]]:
    leader, spelling = now.candidate(now.contenders[0]), _spelling_of(now)
    right = [each for each in now.examples if each.key in leader.passed]
    doubter = Doubter(right, leader.program, inputs)
    is_sound = len(leader.passed) + len(now.slips) == len(now.examples) or not now.last_stage
    for literals, first, *rest in zip(inputs, *columns, strict=True):
        args, result = tuple(map(value_of, literals)), _value(first)
        rivals = [result if each == first else _value(each) for each in rest]
        verdict = doubter.judge(args, result, rivals)
        is_empty = verdict.reason in ("fails", "missing")
        ways = [""] if is_empty else spelling.ways(result, args)
        if ways[1:] and not verdict.reason:
            verdict = Verdict("spelling")
        if verdict.reason in ("rivals", "fails"):
            ways += [spelling.ways(each, args)[0] for each in rivals if each is not FAILED]
        text, *others = dict.fromkeys(ways)
        if verdict.reason == "rivals" and not others:  # they differ by less than the column shows
            verdict = Verdict(None)
        doubt = verdict.reason or (None if is_sound else "misses")
        yield FilledCell(text, doubt, tuple(others)), verdict


def _value(literal: str | None) -> Any:
    try:
        return value_of(literal or "")
    except ValueError:
        return FAILED


def _answers(now: Discovery, results: list[str | None]) -> dict[int, str]:
    pairs = zip(now.contenders, results, strict=True)
    return {
        n: each for place, (n, each) in enumerate(pairs) if each and each not in results[:place]
    }


def _spelling_of(now: Discovery) -> Spelling:
    sound = [each for each in now.examples if each not in now.slips]
    return Spelling(sound, now.sheet.decimal_mark if now.sheet else "")


def as_cell(now: Discovery, args: Inputs, literal: str | None) -> str:
    """A result as the column would write it. It is empty if there is none."""
    value, given = _value(literal), tuple(map(value_of, args))
    return "" if value is FAILED else _spelling_of(now).ways(value, given)[0]


def corrections(now: Discovery) -> dict[str, str]:
    """What the leader would put in place of each slip that nobody has stood by."""
    outcomes = now.leader.outcomes if now.leader else {}
    slips = (each for each in now.slips if each.key in outcomes.keys() - now.declined)
    return {each.key: as_cell(now, each.args, outcomes[each.key].value) for each in slips}


def lines_of(now: Discovery, blobs: Blobs, *, is_over: bool = True) -> list[Line]:
    """The file's rows, and then what was typed. Slips are named only once the search `is_over`."""
    rows = rows_of(now.sheet, blobs)
    examples = {each.key: each for each in now.examples}
    known = {row.args for row in rows}
    typed = dict.fromkeys([*(examples[key].args for key in now.order), *now.tried])
    rows = [*rows, *(SheetRow(0, args, "", args) for args in typed if args not in known)]
    cells = cells_of(now.filling.cells if now.filling else None, blobs)
    slips = corrections(now) if is_over else {}
    return [
        Line(row, example, None if example or row.result else cells.get(key), slips.get(key))
        for row in rows
        for key in [key_of(row.args)]
        for example in [examples.get(key)]
    ]


def asked(now: Discovery, lines: Sequence[Line]) -> Line | None:
    """The row to ask about: a slip, or else the most telling of those in doubt."""
    first = key_of(now.questions[0].args) if now.questions and now.filled else None
    slips = (each for each in lines if each.instead is not None)
    return next(slips, None) or next(
        (e for e in lines if not e.row.result and e.key == first), None
    )


def returned(now: Discovery, blobs: Blobs) -> File:
    """The sheet's file with its blanks filled. A cell of its own changes only if it was retyped."""
    sheet = now.sheet
    assert sheet
    lines = [each for each in lines_of(now, blobs) if each.row.line]
    spelling, entries = _spelling_of(now), {}
    for each in lines:
        text = each.text
        if each.example and not each.row.result and sheet.decimal_mark:
            text = spelling.ways(value_of(each.example.output), ())[0]
        is_new = not each.row.result or (each.key in now.injected and text != each.row.result)
        if (is_new and text) or each.is_marked:
            entries[each.row.line] = Entry(text if is_new else None, each.is_marked)
    path, content = PurePath(sheet.name), blobs.get(sheet.file)
    heading = {sheet.heading_line: sheet.output} if sheet.heading_line else {}
    if sheet.worksheet is None:
        content = filled_text(content, sheet.column, heading, entries, [e.row.line for e in lines])
    else:
        from paircoder.tables.workbook_filling import filled_workbook  # openpyxl loads numpy

        own = {each.row.line: each.row.result for each in lines if each.row.result}
        is_numeric = not any(isinstance(value_of(each.output), str) for each in now.examples)
        content = filled_workbook(
            content, sheet.worksheet, sheet.column, heading, entries, own, is_numeric
        )
    return File(f"{path.stem}-filled{path.suffix}", content)
