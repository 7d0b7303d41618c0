"""From a Driver's reply to the next program. The reply holds edits, or the whole program."""

import re
from collections.abc import Collection
from pathlib import PurePath

from paircoder.pairing.applying import applied
from paircoder.pairing.edits import Edit, has_edits, read_edits, with_folds_opened
from paircoder.pairing.listing import Fold, without_line_numbers
from paircoder.pairing.programs import (
    NoProgram,
    Program,
    Unusable,
    leaves_out,
    read_program,
    remark_of,
    without_thoughts,
)

_NO_CHANGE = re.compile(r"^[ \t*_`]*\[NO CHANGE\][ \t*_`.]*$|\[NO CHANGE\]\Z", re.MULTILINE)
_DATA_ASKED = re.compile(r"\[DATA ASKED:([^\]\n]{1,500})\]")
_OPEN_BLOCK = re.compile(r"```[^\n]*\n(.*?)(?:\n`{1,3}\s*\Z|\n```|\Z)", re.DOTALL)
_DROPS_FOLDS = "[DROP FOLDS]"
_TRAILS_OFF = re.compile(r"\d[\s,\])]*(\.\.\.|…)")


def next_program(
    reply: str,
    language: str,
    previous: str,
    hidden: Collection[Fold] = (),
    other_files: Collection[str] = (),
) -> Program:
    """`hidden` are the folds that the model was not shown. `other_files` are not its to edit."""
    text = without_thoughts(reply)
    if has_edits(text):
        edits, prose = read_edits(text, previous)
        return Program(_edited(edits, previous, hidden, other_files), remark_of(prose))
    try:
        whole = read_program(text, language, previous, lambda code: _as_meant(code, previous))
    except NoProgram:
        if not previous:
            raise
        if _NO_CHANGE.search(text):
            return Program(previous, remark_of(_NO_CHANGE.sub("", text)))
        raise NoProgram("The reply held no program, and no SEARCH/REPLACE edit.") from None
    if _DROPS_FOLDS not in text and (lost := _lost(hidden, whole.code)):
        raise Unusable(
            f"The program lacks the data behind {lost.mark}. Keep each mark where its data "
            f"belongs, or send edits. If that data is meant to go, write {_DROPS_FOLDS}."
        )
    return whole


def begun_program(reply: str, previous: str) -> str:
    """What a reply that was cut short has made so far, for a person to go on with. May be empty."""
    try:
        if has_edits(reply):
            edits, _ = read_edits("".join(reply.rpartition("REPLACE")[:2]), previous)
            return applied(edits, previous) if edits else ""
        block = _OPEN_BLOCK.search(reply)
        return _as_meant(block[1], previous) if block else ""
    except Unusable:
        return ""


def data_asked(reply: str) -> str:
    """The words that a Driver quotes to show that the person wants other data plotted."""
    found = _DATA_ASKED.search(without_thoughts(reply))
    return found[1].strip(" \"'“”.") if found else ""


def _as_meant(code: str, previous: str) -> str:
    return with_folds_opened(without_line_numbers(code), previous)


def _edited(
    edits: list[Edit], previous: str, hidden: Collection[Fold], other_files: Collection[str]
) -> str:
    if not previous:
        if len(edits) == 1 and edits[0].new.strip() and not edits[0].old.strip():
            return edits[0].new + "\n"  # how a new file is written in this form
        raise Unusable("There is no program to edit yet. Send a whole one.")
    names = {PurePath(each).name for each in other_files}
    for number, edit in enumerate(edits, 1):
        if PurePath(edit.file).name in names:
            raise Unusable(
                f"Edit {number} is for {edit.file}, which cannot be changed. Make the change in "
                "the program itself."
            )
        replaces_data = any(each.text in edit.old and each.text not in edit.new for each in hidden)
        if leaves_out(edit.new, previous) or (replaces_data and _TRAILS_OFF.search(edit.new)):
            raise Unusable(
                f"Edit {number} leaves part of its new lines out. Write them in full, with the "
                "mark of any folded data."
            )
    program = applied(edits, previous, hidden)
    if program.rstrip("\n") == previous.rstrip("\n"):
        raise Unusable("The edits change nothing. If nothing should change, end with [NO CHANGE].")
    if not program.strip():
        raise Unusable("The edits delete the whole program.")
    return program


def _lost(hidden: Collection[Fold], program: str) -> Fold | None:
    """A fold whose data is gone. Spacing does not count."""
    squeezed = "".join(program.split())
    return next((each for each in hidden if "".join(each.text.split()) not in squeezed), None)
