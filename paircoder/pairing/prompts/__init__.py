"""Builds a turn's prompt from the templates beside this file.

What stays the same from turn to turn comes first, where a provider can cache it.
"""

from collections.abc import Iterator

from paircoder.events import Duty, Prompt
from paircoder.log.state import Request, Round, State
from paircoder.prompting import joined, templates_in
from paircoder.records.blobs import Blob
from paircoder.records.seats import SeatId
from toolchains import Toolchain
from toolchains.base import HintsSize

_MOST_CROPS = 3


_templates = templates_in(__name__)


def build(duty: Duty, seat: SeatId, state: State, toolchain: Toolchain) -> Prompt:
    sees = seat not in state.blind

    def text(name: str, **extra: object) -> str:
        template = _templates.get_template(f"{name}.md")
        shared = {"state": state, "brief": state.brief, "toolchain": toolchain}
        return template.render(duty=duty, seat=seat, sees=sees, **shared, **extra).strip()

    parts: list[str | Blob | None] = [text("task")]
    if (target := state.brief.target) and sees:
        parts.append(target.mesh.views if target.mesh else target.picture.preview)
    rounds = () if duty == "test" else state.rounds
    rounds = tuple(each for each in rounds if each.evidence)  # not one that a person overtook
    in_full = rounds if state.settings.memory == "full" else rounds[-1:]
    parts.append(text("digest", rounds=rounds[: len(rounds) - len(in_full)]))
    for each in in_full:
        closeups = _closeups(each) if sees and duty == "review" and each is rounds[-1] else None
        parts.append(text("round", round=each, closeups=closeups))
        parts += [*(_pictures(each, state) if sees else ()), closeups, text("review", round=each)]
    parts.append(text("wishes"))
    for request, crop in _crops(state) if sees and duty != "test" else ():
        parts += [text("crop", request=request), crop]
    parts.append(text("request", size_hint=_size_hint(state, toolchain)))
    role = "coach" if duty == "review" and state.settings.coach else duty
    return Prompt(system=text(f"{role}_role"), parts=joined(parts))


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
