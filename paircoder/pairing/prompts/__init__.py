"""Builds a turn's prompt from the templates beside this file.

What stays the same from turn to turn comes first, where a provider can cache it.
"""

from collections.abc import Iterator

from paircoder.events import Duty, Prompt
from paircoder.inputs.storing import open_chart
from paircoder.log.state import Request, Round, State
from paircoder.pairing import takes
from paircoder.pairing.listing import Fold, closed_folds, numbered
from paircoder.pairing.prompts import context, reading
from paircoder.prompting import joined, templates_in
from paircoder.records.blobs import Blob, Blobs
from paircoder.records.seats import SeatId
from paircoder.tables.summary import Summary
from toolchains import Toolchain
from toolchains.base import HintsSize

_MOST_CROPS = 3


_templates = templates_in(__name__)


def build(duty: Duty, seat: SeatId, state: State, toolchain: Toolchain, blobs: Blobs) -> Prompt:
    sees = seat not in state.blind

    def text(name: str, **extra: object) -> str:
        template = _templates.get_template(f"{name}.md")
        shared = {"state": state, "brief": state.brief, "toolchain": toolchain}
        return template.render(duty=duty, seat=seat, sees=sees, **shared, **extra).strip()

    parts: list[str | Blob | None] = [text("task", summaries=_summaries(state, blobs))]
    if (target := state.brief.target) and sees:
        parts.append(target.mesh.views if target.mesh else target.picture.preview)
    if target and not state.brief.borrows_look and (chart := open_chart(blobs, target)):
        parts.append(text("reading", **reading.facts(state.brief, chart)))
        parts += target.close_ups if sees else ()
    if project := state.brief.project:
        parts.append(text("project", project=project, files=context.files_shown(project, blobs)))
    last = state.critique.round if state.critique and duty == "critique" else None
    rounds = () if duty == "test" else state.rounds[:last]
    rounds = tuple(each for each in rounds if each.evidence)  # not one that a person overtook
    in_full = rounds if state.settings.memory == "full" else rounds[-1:]
    parts.append(text("digest", rounds=rounds[: len(rounds) - len(in_full)]))
    for each in in_full:
        closeups = _closeups(each) if sees and duty == "review" and each is rounds[-1] else None
        closed = closed_in(each, state)
        listing, size = numbered(each.program, closed), context.print_size(each, blobs)
        parts.append(
            text("round", round=each, listing=listing, folds=closed, size=size, closeups=closeups)
        )
        parts += [*(_pictures(each, state) if sees else ()), closeups, text("review", round=each)]
    parts.append(text("wishes"))
    for request, crop in _crops(state) if sees and duty != "test" else ():
        parts += [text("crop", request=request), crop]
    parts.append(text("request", size_hint=_size_hint(state, toolchain)))
    role = "coach" if duty == "review" and state.settings.coach else duty
    # The toolchains that trace their text are those that set it in this machine's fonts.
    fonts = context.fonts_for(state) if duty == "write" and state.brief.abilities.traces else ()
    offers = takes.may_offer_takes(state, toolchain)
    passes_on = offers and takes.may_be_critiqued(state)
    system = text(f"{role}_role", fonts=fonts, offers=offers, passes_on=passes_on)
    return Prompt(system=system, parts=joined(parts))


def closed_in(shown: Round | None, state: State) -> list[Fold]:
    """What a round's listing hides. Lines that a fault or a new request is about stay in view."""
    if not shown:
        return []
    cited = [each.pointer.line for each in state.requests if each.pointer and not each.answered_in]
    cited += [shown.review.line] if shown.review else []
    if evidence := shown.evidence:
        cited += [each.line for each in evidence.errors] + [each.line for each in evidence.findings]
    asked_for = {key for keys in state.unfolded for key in keys}
    return list(closed_folds(shown.program, set(filter(None, cited)), asked_for))


def _summaries(state: State, blobs: Blobs) -> dict[str, Summary | None]:
    inputs = state.brief.inputs
    tables = (each.path for each in state.brief.data_files if each.rows and each.path in inputs)
    return {path: context.summary_of(path, inputs[path], blobs) for path in tables}


def _size_hint(state: State, toolchain: Toolchain) -> str | None:
    if (target := state.brief.target) and isinstance(toolchain, HintsSize):
        return toolchain.size_hint((target.picture.width, target.picture.height))
    return None


def _pictures(shown: Round, state: State) -> Iterator[Blob]:
    """In the order in which `round.md` introduces them."""
    evidence, target = shown.evidence, state.brief.target
    assert evidence
    if evidence.mesh:
        yield evidence.mesh.views
    if evidence.render and (not evidence.mesh or (target and not target.mesh)):
        yield evidence.render.preview
    if evidence.distances and evidence.strays:
        yield evidence.distances.views


def _closeups(shown: Round) -> Blob | None:
    return shown.evidence.closeups if shown.evidence and shown.evidence.open_remarks else None


def _crops(state: State) -> list[tuple[Request, Blob]]:
    """For the Driver who answers a request, and the Navigator who judges that answer."""
    now = len(state.rounds)
    fresh = (each for each in state.requests if (each.answered_in or now) >= now)
    return [(each, each.pointer.crop) for each in fresh if each.pointer][-_MOST_CROPS:]
