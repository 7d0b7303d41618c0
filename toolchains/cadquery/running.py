"""Inside a worker: runs a CadQuery script, and collects its model."""

import ast
import re
import warnings
from pathlib import Path

from toolchains.base import Result
from toolchains.cadquery import bodies, hints, stacks
from toolchains.cadquery.choosing import find
from toolchains.cadquery.watching import OrderedGlobals, Watcher
from toolchains.limits import Limits
from toolchains.script import PROGRAM, diagnose, prepare_interpreter, script_path

_NO_MODEL = (
    "The model is empty: no variable holds a shape. Assign it to `result`, at the top level."
)
_MOST_NOTES = 3


def build(file_format: str, limits: Limits) -> Result:
    stacks.print_when_stuck()
    watcher = Watcher()
    try:
        tree = ast.parse(Path(PROGRAM).read_bytes(), PROGRAM)
        _execute(tree, watcher.variables)
        model = find(watcher)
        if not model:
            return Result.failure(_NO_MODEL)
        made = bodies.finish(model.bodies, file_format, limits)
    except BaseException as error:
        return _explain(error)
    notes = [*hints.for_lost_results(tree, watcher.variables), *model.notes]
    gravest = sorted(notes, key=lambda each: each.severity)[:_MOST_NOTES]
    facts = (f"The model is {model.source}.", *made.facts)
    return made.adding(*gravest).model_copy(update={"facts": facts})


def _execute(tree: ast.Module, variables: OrderedGlobals) -> None:
    prepare_interpreter()
    warnings.filterwarnings("ignore", module="cadquery")  # they name its files, not the program
    variables.update(__name__="__main__", __file__=script_path())
    try:
        exec(compile(tree, PROGRAM, "exec", dont_inherit=True), variables)
    except SystemExit as ending:
        if ending.code:
            raise


def _explain(error: BaseException) -> Result:
    found = diagnose(error)
    message = re.sub(r"^(OCP\.)+\w+\.", "", found.message)
    hint = hints.for_error(error)
    return Result.failure(f"{message.rstrip('.')}. {hint}" if hint else message, found.line)
