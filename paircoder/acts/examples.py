"""Acts on a session's examples, and on the candidates of a discovery."""

import re
from collections.abc import Sequence

from paircoder import events as e
from paircoder.acts.common import ROOM, going_on, only_in_pairing, reopening, typed, typed_program
from paircoder.discovery.opening import check_arity, check_count, top_functions
from paircoder.events import discovery as d
from paircoder.inputs.examples import read_text, read_value
from paircoder.log.discovery_state import Discovery
from paircoder.log.session import Session
from paircoder.log.state import State
from paircoder.synthesis.examples import Example, consistent, key_of
from toolchains import InputError


def add_examples(session: Session, text: str, *, replacing: str | None = None) -> None:
    """Typed as `f(4) = [2, 2]`, one a line. `replacing` is the input of one that they correct."""
    reading = read_text(typed(text, len(text)), session.state.settings.limits)
    added = reading.examples
    if old := session.catch_up().examples.get(replacing or ""):
        added = tuple(_correcting(old, each) for each in added)
    _change(session, added, replacing, reading.function)


def _correcting(old: Example, new: Example) -> Example:
    """Mending a held-out example must not show it to the model."""
    picture = old.picture if new.key == old.key else None
    return new.model_copy(update={"held_out": old.held_out, "picture": picture})


def answer(session: Session, key: str, output: str) -> None:
    """Answer the question about this input, which makes it an example."""
    asked = [each.args for each in _of(session.catch_up()).questions if key_of(each.args) == key]
    if not asked:
        raise InputError("That question is no longer open.")
    example = Example(args=asked[0], output=read_value(output, session.state.settings.limits))
    _change(session, [example])


def skip(session: Session, key: str) -> None:
    def decide(state: State) -> list[e.Event]:
        asked = any(key_of(each.args) == key for each in _of(state).questions)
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
    """Give a discovery that has run out of calls its stage again."""
    _of(session.catch_up())
    session.update(going_on)


def _change(
    session: Session,
    added: Sequence[Example],
    removed: str | None = None,
    function: str | None = None,
) -> None:
    def decide(state: State) -> list[e.Event]:
        if not state.brief.abilities.runs_examples:
            raise InputError("Only a Python function has examples.")
        meant = None if state.discovery else _function_meant(state, function)
        kept = [each for key, each in state.examples.items() if key != removed]
        after = consistent([*kept, *added])
        check_count(len(after), state.settings.limits)
        if set(after) == set(state.examples.values()):
            return []
        gone = (removed,) if removed in state.examples and removed is not None else ()
        change = d.ExamplesChanged(added=after[len(kept) :], removed=gone)
        if state.discovery is None:
            only_in_pairing(state)
            named = change.model_copy(update={"function": meant})
            return [*reopening(state, 1 + ROOM), named]
        check_arity(after, state.discovery.black_box)
        if len({each.picture is None for each in (*state.examples.values(), *after)}) > 1:
            raise InputError("These examples are pictures, and a new one cannot be typed.")
        if all(each.held_out for each in after):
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
