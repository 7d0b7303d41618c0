"""A discovery's sheet in the terminal: its questions, its marked rows and its file."""

from pathlib import Path
from typing import Any

from paircoder import acts
from paircoder.discovery.filling import REASONS, Line, asked, lines_of, returned
from paircoder.log.discovery_state import Discovery
from paircoder.log.session import Session
from paircoder.tables.grid import quote
from ui.cli.terminal import ask, report_progress, write_files

_MOST_LISTED = 10


def ask_about_a_row(session: Session) -> bool:
    """Whether there was a question, and it got an answer."""
    now = session.state.discovery
    if not (now and now.sheet and (line := asked(now, lines_of(now, session.store)))):
        return False
    report_progress(_described(line))
    if answer := ask(f"What is its {now.sheet.output}? Enter leaves the rest marked:"):
        acts.fill_in(session, line.key, answer)
    return bool(answer)


def hand_over_sheet(session: Session, now: Discovery, folder: Path | None) -> dict[str, Any]:
    """Writes the file into the folder, and gives what `--json` says of the sheet."""
    lines, path = lines_of(now, session.store), None
    marked = [each for each in lines if each.is_marked]
    doubts = [each for each in marked if each.filled]
    for each in doubts[:_MOST_LISTED]:
        report_progress(_described(each))
    if more := len(doubts[_MOST_LISTED:]):
        report_progress(f"And {more:,} more.")
    if folder and now.sheet:
        file = returned(now, session.store)
        write_files(folder, {Path(file.name).name: file.content})
        report_progress(f"Written to {(path := folder / Path(file.name).name)}")
    return {
        "filled": path and str(path),
        "doubts": [
            {"row": e.row.line, "inputs": e.row.cells, **e.filled._asdict()}
            for e in doubts
            if e.filled
        ],
        "slips": [
            {
                "row": e.row.line or lines.index(e) + 1,
                "inputs": e.row.cells,
                "text": e.text,
                "instead": e.instead,
            }
            for e in marked
            if not e.filled
        ],
    }


def _described(line: Line) -> str:
    cell, start = line.filled, f"Row {line.row.line} ({', '.join(map(quote, line.row.cells))})"
    if line.instead is not None:
        return f"{start} has {quote(line.text)}. The rule gives {quote(line.instead)}."
    if not (cell and cell.doubt):
        return f"{start}. No rule fits yet."
    options = " or ".join(map(quote, filter(None, (cell.text, *cell.others)))) or "left empty"
    return f"{start}: {options}. {REASONS[cell.doubt]}."
