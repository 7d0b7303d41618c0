"""Acts on a figure's look as a whole: its house style and its colours. None calls an agent."""

from collections.abc import Mapping, MutableMapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

from PIL import Image

from paircoder import events as e
from paircoder.acts.adjust import adjust, with_room
from paircoder.acts.common import Conflict, only_in_pairing
from paircoder.figures.finding import HOUSE_STYLE
from paircoder.inputs.files import Source
from paircoder.inputs.styles import read_font
from paircoder.log.session import Session
from paircoder.log.state import Round, State
from paircoder.pointing import trace_of
from paircoder.records.settings import checked
from paircoder.records.styles import HouseStyle
from paircoder.verify.verifier import Verifier
from toolchains import InputError, Toolchain
from toolchains.palette import FigureColour, colours_in, following, is_grey, lightness, onto
from toolchains.style import Styleable, width_for
from toolchains.trace import Trace


@dataclass(frozen=True)
class StyledRound:
    """A round whose colours and style can be changed."""

    state: State
    round: Round
    toolchain: Styleable
    verifier: Verifier
    trace: Trace

    @classmethod
    def of(cls, session: Session, toolchain: Toolchain, number: int | None = None) -> Self:
        """Round `number`, or the one that a person goes on from. It is run if it has not been."""
        state = session.catch_up()
        only_in_pairing(state)
        if not (isinstance(toolchain, Styleable) and state.brief.abilities.traces):
            raise InputError("Only a chart or an SVG takes a style.")
        chosen = state.round(number) if number else state.current
        verifier = Verifier.of(state, toolchain, session.store)
        trace = chosen and trace_of(chosen.evidence, session.store)
        if chosen and not chosen.evidence:
            trace = verifier.draw(chosen.program).trace
        if not (chosen and trace):
            raise InputError("There is no figure yet whose parts are known.")
        return cls(state, chosen, toolchain, verifier, trace)

    @property
    def colours(self) -> list[FigureColour]:
        return self.toolchain.colours(self.round.program, self.trace)

    def draw(self, program: str) -> Trace | None:
        return self.verifier.draw(program).trace

    def in_style(self, style: HouseStyle) -> Self:
        """It draws with that style's fonts."""
        return replace(
            self, verifier=replace(self.verifier, brief=self.state.brief.in_style(style))
        )

    def as_style(self) -> HouseStyle:
        """With the fonts of any style that it is in."""
        from paircoder.figures.style.house import of_trace  # loads numpy

        own = self.state.brief.style
        fields = own.model_dump(exclude={"id", "name", "width_mm"}) if own else {}
        return checked(HouseStyle, **fields | of_trace(self.trace))

    def onto(self, palette: Sequence[str]) -> dict[str, str]:
        """The changes that give it a palette."""
        return onto(self.colours, palette, cycle=self.trace.cycle)


def recolour(session: Session, figure: StyledRound, changes: Mapping[str, str], what: str) -> None:
    """Each old colour becomes its new one, wherever it is drawn."""
    old = figure.round.program
    changes = {was: new for was, new in changes.items() if was != new}
    program = (
        figure.toolchain.recoloured(old, figure.trace, changes, figure.draw) if changes else old
    )
    if changes and program == old:
        raise InputError("That colour cannot be reached from the program. Ask for the change.")
    adjust(session, program, what, number=figure.round.number, version_seen=figure.state.version)


def restyle(
    session: Session,
    figure: StyledRound,
    style: HouseStyle | None,
    series: MutableMapping[str, str] | None = None,
) -> None:
    """Puts the figure into a style, which the session then holds. None lets go of the one it has.

    `series` has the colours that other figures give their series, and gets those of this one.
    """
    former, program, what = figure.state.brief.style, figure.round.program, "Left the house style"
    if style:
        style = style.at(style.width_mm or _width(figure, style))
        program = _in_style(figure, style, {} if series is None else series)
        what = f"House style: {style.name}"
    event = e.Adjusted(
        round=figure.round.number, program=program, what=what, restyles=True, style=style
    )

    def decide(state: State) -> list[e.Event]:
        if state.version != figure.state.version:
            raise Conflict("The program has changed in the meantime. Try it again.")
        return [] if (program, style) == (figure.round.program, former) else with_room(state, event)

    session.update(decide)


def add_font(session: Session, file: Source) -> None:
    """The figure is drawn again, and whatever names the font's family is then set in it."""
    fonts = read_font(file, session.store, session.catch_up().settings.limits)

    def decide(state: State) -> list[e.Event]:
        only_in_pairing(state)
        if not (current := state.current):
            raise InputError("There is no figure yet. Give the font once there is.")
        what = f"Font added: {fonts[0].family}"
        made = e.Adjusted(round=current.number, program=current.program, what=what, fonts=fonts)
        return with_room(state, made)

    session.update(decide)


def _width(figure: StyledRound, style: HouseStyle) -> float:
    """A figure that was one column wide stays so, whatever a column now is."""
    former = figure.state.brief.style
    if not (former and former.width_mm and former.width_mm in former.widths_mm):
        return _first_width(figure, style)
    if former.width_mm in style.widths_mm:
        return former.width_mm
    return style.widths_mm[min(former.widths_mm.index(former.width_mm), len(style.widths_mm) - 1)]


def _first_width(figure: StyledRound, style: HouseStyle) -> float:
    """A chart gets the widest if labels would newly collide, or be cut off, in the narrowest."""
    width, widest = width_for(figure.trace, style), max(style.widths_mm)
    if width == widest or not figure.trace.inches:
        return width
    from paircoder.figures.checks import check  # loads numpy

    def faults(trace: Trace) -> int:
        blank = Image.new("RGB", trace.owner_map.shape[::-1])  # these need only the trace
        return sum(each.kind in ("clipped", "collision") for each in check(blank, trace))

    narrow = style.at(width)
    tried = figure.in_style(narrow).draw(
        figure.toolchain.styled(figure.round.program, figure.trace, narrow)
    )
    return widest if tried and faults(tried) > faults(figure.trace) else width


def _in_style(figure: StyledRound, style: HouseStyle, series: MutableMapping[str, str]) -> str:
    toolchain, trace, program = figure.toolchain, figure.trace, figure.round.program
    former, evidence = figure.state.brief.style, figure.round.evidence
    if former:
        changes = following(figure.colours, former.colours, style.colours)
        program = toolchain.recoloured(program, trace, changes)
    program = toolchain.recoloured(program, trace, _ink_and_ground(trace, style))
    program = toolchain.styled(program, trace, style)
    is_sound = evidence and evidence.ok and all(it.kind != HOUSE_STYLE for it in evidence.checks)
    if former and is_sound and style.is_like(former, "palette") and style.paper == former.paper:
        return program
    figure = figure.in_style(style)
    result = figure.verifier.draw(program)
    if result.errors or not result.trace:
        reason = result.errors[0].message if result.errors else ""
        raise InputError(f"In that style the program fails, so it was not changed. {reason}")
    if sorted(it.count for it in result.trace.series) != sorted(it.count for it in trace.series):
        raise InputError("In that style the program plots something else, so it was not changed.")
    colours = toolchain.colours(program, result.trace)
    known = {each.name: each.colour for each in style.palette} | dict(series)
    if former and former.id == style.id:  # then a series in a house colour has it on purpose
        known |= {
            name: it.colour for it in colours if it.colour in style.colours for name in it.series
        }
    changes = onto(colours, style.colours, known, result.trace.cycle)
    for each in colours:
        for name in each.series:
            series.setdefault(name, changes.get(each.colour, each.colour))
    return toolchain.recoloured(program, result.trace, changes, figure.draw) if changes else program


def _ink_and_ground(trace: Trace, style: HouseStyle) -> dict[str, str]:
    """For where the program names them. A drawing keeps its ground, so dark text stays dark."""
    from paircoder.figures.style.house import of_trace  # loads numpy

    was = of_trace(trace)
    parts = ["plot", "page", "ink"] if trace.inches else ["ink"] * (lightness(style.ink) < 0.5)
    changes = {was[part]: getattr(style, part) for part in parts if part in was}
    marks = {each.colour for each in colours_in(trace) if not is_grey(each.colour) and each.series}
    return {
        old: new
        for old, new in changes.items()
        if old not in (new, *marks) and (trace.inches or (is_grey(old) and lightness(old) < 0.5))
    }
