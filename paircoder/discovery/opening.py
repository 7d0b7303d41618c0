"""Opens a discovery, or refuses before anything is spent."""

import ast
import contextlib
import random
from collections.abc import Sequence

from paircoder.discovery import running
from paircoder.events import Labelled, Started
from paircoder.events.discovery import Approach, Began, BlackBox, ExamplesChanged, SheetLoaded
from paircoder.inputs.examples import ParsedExamples
from paircoder.inputs.files import Source, load, text_of
from paircoder.inputs.task import Brief, read_prompt
from paircoder.log.session import Session
from paircoder.log.store import Store
from paircoder.records.blobs import Blob
from paircoder.records.seats import SeatSpec
from paircoder.records.settings import Settings
from paircoder.records.sheets import UserSheet
from paircoder.synthesis.examples import Example, consistent
from toolchains import InputError, Limits
from toolchains.syntax import tree_of
from toolchains.text import counted, shorten

_LONGEST_TITLE = 70


def open_discovery(
    reading: ParsedExamples,
    seat: SeatSpec,
    approach: Approach,
    settings: Settings,
    store: Store,
    *,
    black_box: Source | None = None,
    hold_out: int = 0,
    hint: str = "",
    for_session: str | None = None,
) -> Session:
    running.prepare()
    given = _holding_out(consistent(reading.examples), hold_out, approach.seed)
    check_count(len(given), settings.limits)
    source, box = _black_box(black_box, settings.limits) if black_box else (b"", None)
    approach = approach.model_copy(update={"active": approach.active or box is not None})
    if given or not reading.sheet:
        _check(given, seat, approach, box)
    check_seat(seat, given)
    brief = Brief(prompt=read_prompt(hint), toolchain="python")
    sheet, blobs = reading.sheet or (None, ())
    for content in [*reading.files.values(), *blobs, *filter(None, [source])]:
        store.put(content)
    return Session.create(
        store,
        Started(brief=brief, settings=settings, seats={"A": seat, "B": seat}),
        Began(
            approach=approach,
            black_box=box,
            for_session=for_session,
            input_columns=reading.input_columns,
            output_column=reading.output_column,
        ),
        ExamplesChanged(added=given, by="task"),
        *([SheetLoaded(sheet=sheet)] if sheet else []),
        Labelled(title=_title(given, brief, sheet), tags=()),
    )


def check_count(count: int, limits: Limits) -> None:
    if count > limits.examples:
        raise InputError(f"That makes {count:,} examples, over the limit of {limits.examples:,}.")


def _check(
    given: Sequence[Example], seat: SeatSpec, approach: Approach, box: BlackBox | None
) -> None:
    pictures = any(each.picture for each in given)
    if not given and not (box or (approach.active and not seat.builtin)):
        raise InputError("Give at least one example, such as f(4) = [2, 2].")
    if given and all(each.held_out for each in given):
        raise InputError("At least one example must be left to learn from.")
    if pictures and approach.active:
        raise InputError("New pictures cannot be made up to ask about. Give them as examples.")
    check_arity(given, box)


def check_seat(seat: SeatSpec, examples: Sequence[Example]) -> None:
    if seat.human:
        raise InputError("A discovery's seat holds a model, or the built-in search.")
    if seat.builtin and any(each.picture for each in examples):
        raise InputError(
            "The built-in search is not a model, and cannot look at pictures. Connect one."
        )


def check_arity(examples: Sequence[Example], box: BlackBox | None) -> None:
    if box and examples and len(examples[0].args) != box.arity:
        count = counted(box.arity, "argument")
        raise InputError(f"The black box takes {count}, unlike {examples[0].spelled()[:200]}.")


def _holding_out(examples: tuple[Example, ...], count: int, seed: int) -> tuple[Example, ...]:
    if count and not 0 < count < len(examples):
        raise InputError(f"Of {len(examples)} examples, {count} cannot be held out.")
    chosen = set(random.Random(seed).sample(range(len(examples)), count))
    return tuple(
        each.model_copy(update={"held_out": True}) if place in chosen else each
        for place, each in enumerate(examples)
    )


def _black_box(source: Source, limits: Limits) -> tuple[bytes, BlackBox]:
    """Its function is `f`, or else the last one that the file defines."""
    file = load(source, limits, "program")
    text = text_of(file)
    functions = top_functions(text)
    if not functions:
        raise InputError(
            f"{file.name} is not a Python file that defines a function.{_syntax_error(text)}"
        )
    function = functions.get("f") or list(functions.values())[-1]
    parameters = function.args
    arity = len(parameters.posonlyargs) + len(parameters.args) - len(parameters.defaults)
    if not 1 <= arity <= 20:
        raise InputError(f"{function.name} in {file.name} must take from 1 to 20 arguments.")
    return text.encode(), BlackBox(
        source=Blob.of(text.encode()), function=function.name, arity=arity
    )


def _syntax_error(program: str) -> str:
    try:
        with contextlib.suppress(ValueError, RecursionError, MemoryError):
            ast.parse(program)
    except SyntaxError as error:
        return f" Line {error.lineno or 1}: {error.msg}."
    return ""


def top_functions(program: str) -> dict[str, ast.FunctionDef]:
    """The public ones."""
    defined = (each for each in tree_of(program).body if isinstance(each, ast.FunctionDef))
    return {
        each.name: each for each in defined if not each.name.startswith("_") and each.name != "main"
    }


def _title(examples: Sequence[Example], brief: Brief, sheet: UserSheet | None) -> str:
    if brief.prompt:
        return brief.title
    if sheet and sheet.blanks:
        return shorten(f"{sheet.output} in {sheet.name}", _LONGEST_TITLE)
    if not examples or examples[0].picture:
        return "A function of pictures" if examples else "A black box"
    telling = sorted(examples, key=lambda each: each.size)[len(examples) // 2].spelled()
    return shorten(telling, _LONGEST_TITLE)
