"""Acts on a session's examples, and on the candidates of a discovery."""

import re
from collections.abc import Sequence

from paircoder import events as e
from paircoder.acts.common import ROOM, going_on, only_in_pairing, reopening, typed, typed_program
from paircoder.discovery.filling import lines_of
from paircoder.discovery.opening import check_arity, check_count, top_functions
from paircoder.discovery.turns import arity
from paircoder.events import discovery as d
from paircoder.inputs.examples import (
    Columns,
    read_call,
    read_cell,
    read_sheet,
    read_text,
    read_value,
)
from paircoder.inputs.examples.inputs import kinds_of
from paircoder.inputs.examples.typed import has_outputs
from paircoder.inputs.files import Source, load
from paircoder.log.discovery_state import Discovery
from paircoder.log.session import Session
from paircoder.log.state import State
from paircoder.synthesis.examples import Example, consistent, key_of, literal, value_of
from paircoder.synthesis.spelling import cell_of
from toolchains import InputError

_MORE_TIME = 4


def add_examples(session: Session, text: str, *, replacing: str | None = None) -> None:
    """Typed as `f(4) = [2, 2]`, one a line. `replacing` is the input of one that they correct."""
    reading = read_text(typed(text, len(text)), session.state.settings.limits)
    added = reading.examples
    if now := session.catch_up().discovery:
        added = tuple(_like(now.examples, each) for each in added)
    if old := session.catch_up().examples.get(replacing or ""):
        added = tuple(_correcting(old, each) for each in added)
    _change(session, added, replacing, reading.function)


def _like(examples: Sequence[Example], new: Example) -> Example:
    """Digits are text where the examples have text."""
    kinds = [*kinds_of(examples), {type(value_of(each.output)) for each in examples[:200]}]
    if len(kinds) != len(new.args) + 1:
        return new
    texts = zip((*new.args, new.output), (*new.args, cell_of(new)), kinds, strict=True)
    *args, output = (
        literal(cell) if kind == {str} and type(value_of(text)) in (int, float) else text
        for text, cell, kind in texts
    )
    cell = new.cell if output == new.output else None
    return new.model_copy(update={"args": tuple(args), "output": output, "cell": cell})


def add_rows(session: Session, text: str) -> None:
    """One a line: examples, or else inputs for the function to fill in."""
    state = session.catch_up()
    if has_outputs(text := typed(text, len(text)).strip(), arity(state)) or not state.discovery:
        return add_examples(session, text)
    like, limits = state.discovery.examples, state.settings.limits
    if any(each.picture for each in like):
        raise InputError("These examples are pictures, and a new one cannot be typed.")
    lines = [line for line in typed(text).split("\n") if line.strip()]
    check_count(len(state.discovery.tried) + len(lines), limits)
    inputs = tuple(d.Question(args=read_call(line, arity(state), limits, like)) for line in lines)
    session.update(lambda state: [*reopening(state), d.Tried(inputs=inputs)] if inputs else [])
    return None


def fill_in(session: Session, key: str, text: str) -> None:
    """Type a result into the row with these inputs, which makes it an example. Blank removes it."""
    now, limits = _of(session.catch_up()), session.state.settings.limits
    rows = [each.row.args for each in lines_of(now, session.store)]
    rows += [each.args for each in now.questions]
    args = next((each for each in rows if each and key_of(each) == key), None)
    if args is None:
        raise InputError("There is no such row.")
    if not (text := typed(text).strip()):
        return remove_example(session, key)
    others = [each for each in now.examples if each.key != key]
    new = read_cell(args, text, limits, others)
    if old := session.state.examples.get(key):
        new = _correcting(old, new)
    numbers = [each for each in others if type(value_of(each.output)) in (int, float)]
    # A column has one type, so 007 shows that its numbers were text all along.
    is_code = isinstance(value_of(new.output), str) and text.isdigit()
    retyped = [e.model_copy(update={"output": literal(cell_of(e)), "cell": None}) for e in numbers]
    return _change(session, [*retyped * is_code, new], key, replaces=True)


def fill_file(
    session: Session, file: Source, inputs: Sequence[str] = (), output: str | None = None
) -> tuple[str, ...]:
    """Make this file the sheet. Returns what was assumed of it, in sentences."""
    now, limits = _of(session.catch_up()), session.state.settings.limits
    learnt, chosen = Columns(now.output_column, now.input_columns), Columns(output, inputs)
    reading = read_sheet(load(file, limits, "data"), now.examples, limits, learnt, chosen)
    assert reading.sheet
    sheet, blobs = reading.sheet

    def decide(state: State) -> list[e.Event]:
        after = consistent([*state.examples.values(), *reading.examples])
        check_count(len(after), limits)
        added = after[len(state.examples) :]
        changed = [*going_on(state), d.ExamplesChanged(added=added, by="task")]
        return [*(changed if added else reopening(state)), d.SheetLoaded(sheet=sheet)]

    for content in blobs:
        session.store.put(content)
    session.update(decide)
    return reading.notes


def _correcting(old: Example, new: Example) -> Example:
    """Mending a held-out example must not show it to the model."""
    picture = old.picture if new.key == old.key else None
    return new.model_copy(update={"held_out": old.held_out, "picture": picture})


def answer(session: Session, key: str, output: str) -> None:
    """Answer the question about this input, which makes it an example."""
    now = _of(session.catch_up())
    asked = [each.args for each in now.questions if key_of(each.args) == key]
    if not asked:
        raise InputError("That question is no longer open.")
    value = read_value(output, session.state.settings.limits, now.examples)
    _change(session, [Example(args=asked[0], output=value)])


def skip(session: Session, key: str) -> None:
    """Leave a question unanswered, or stand by an example that was called a slip."""

    def decide(state: State) -> list[e.Event]:
        now = _of(state)
        if any(each.key == key for each in now.slips) and key not in now.declined:
            return [*reopening(state), d.Dismissed(keys=(key,))]
        asked = any(key_of(each.args) == key for each in now.questions)
        return [d.Dismissed(keys=(key,))] if asked else []

    session.update(decide)


def remove_example(session: Session, key: str) -> None:
    _change(session, [], key)


def hold_out(session: Session, key: str, held: bool = True) -> None:
    """A held-out example is kept from the model and the search, and only judges the result."""
    _of(state := session.catch_up())
    if key in state.examples:
        _change(session, [state.examples[key].model_copy(update={"held_out": held})], key)


def propose(session: Session, program: str, *, parent: int | None = None) -> None:
    """A candidate of a person's own. If it fits, it is the result."""
    program = typed_program(program, session.state)

    def decide(state: State) -> list[e.Event]:
        if not 0 <= (parent or 0) <= len(_of(state).candidates):
            raise InputError(f"There is no candidate {parent}.")
        return [*going_on(state), d.Proposed(program=program, origin="person", parent=parent)]

    session.update(decide)


def hint(session: Session, text: str) -> None:
    """It goes into every prompt until it is withdrawn, and gets at least one call."""
    if not (text := typed(text).strip()):
        raise InputError("Say what you know of the function.")

    def decide(state: State) -> list[e.Event]:
        if not _of(state).by_model:
            raise InputError("The built-in search is not a model, and cannot read. Add an example.")
        return [*going_on(state), e.Said(text=text)]

    session.update(decide)


def search_on(session: Session) -> None:
    """Give a model that has run out of calls its stage again, or the search more time."""

    def decide(state: State) -> list[e.Event]:
        now = _of(state)
        seconds = min(_MORE_TIME * now.approach.search_seconds, 600)
        return [*going_on(state), *([] if now.by_model else [d.Extended(seconds=seconds)])]

    session.update(decide)


def _change(
    session: Session,
    added: Sequence[Example],
    removed: str | None = None,
    function: str | None = None,
    *,
    replaces: bool = False,
) -> None:
    def decide(state: State) -> list[e.Event]:
        if not state.brief.abilities.runs_examples:
            raise InputError("Only a Python function has examples.")
        meant = None if state.discovery else _function_meant(state, function)
        going = {removed, *(each.key for each in added if replaces)}
        kept = [each for key, each in state.examples.items() if key not in going]
        after = consistent([*kept, *added])
        check_count(len(after), state.settings.limits)
        if set(after) == set(state.examples.values()):
            return []
        # One that is only corrected keeps its place among the rows.
        gone = tuple(state.examples.keys() - {each.key for each in after})
        change = d.ExamplesChanged(added=after[len(kept) :], removed=gone)
        if state.discovery is None:
            only_in_pairing(state)
            named = change.model_copy(update={"function": meant})
            return [*reopening(state, 1 + ROOM), named]
        check_arity(after, state.discovery.black_box)
        if len({each.picture is None for each in (*state.examples.values(), *after)}) > 1:
            raise InputError("These examples are pictures, and a new one cannot be typed.")
        if all(each.held_out for each in after) and (after or not state.discovery.sheet):
            raise InputError("At least one example must be left to learn from.")
        return [*going_on(state), change]

    session.update(decide)


def _function_meant(state: State, named: str | None) -> str:
    defined = top_functions(state.latest.program) if state.latest else {}
    if named and not (named.isidentifier() and re.fullmatch(r"\w{1,100}", named)):
        raise InputError(f"Examples are of a top-level function, which {named[:100]} is not.")
    if named and (named != "f" or "f" in defined):
        if state.examples and named != state.function:
            raise InputError(f"The examples so far are of {state.function}, not of {named}.")
        return named
    if len(defined) > 1 and not state.examples:
        raise InputError(f"Name the function, as in {next(iter(defined))}(…) = ….")
    return state.function if state.examples else next(iter(defined), "f")


def _of(state: State) -> Discovery:
    if state.discovery is None:
        raise InputError("That is for a discovery, and this is a pairing session.")
    return state.discovery
