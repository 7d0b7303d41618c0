"""A pairing session in the workspace."""

import functools
import re
from collections.abc import Sequence
from pathlib import PurePath

from paircoder import Round
from paircoder import events as e
from paircoder.acts.files import is_writable
from paircoder.engine import measuring
from paircoder.export import patches, rounds, values
from paircoder.figures.finding import Finding
from paircoder.log.state import Takes
from paircoder.pairing import timer
from paircoder.pairing.fitting import Tune, applies_to
from paircoder.pairing.rules import Step, Verify, due, next_in_takes, next_step
from paircoder.pairing.takes import may_be_critiqued
from paircoder.pairing.turns import Turn
from paircoder.pointing import trace_of
from paircoder.records.blobs import Blob, Blobs
from paircoder.records.pictures import PREVIEW_SIDES, Picture, open_picture
from paircoder.records.pins import Pin
from toolchains import Diagnostic
from toolchains.rasters import is_opaque
from toolchains.text import one_line
from ui.page.markup import picture_url
from ui.page.workspace import pin_names
from ui.page.workspace.scene import Download, RenderFacts, Scene, may_run_unasked

_LANGUAGES = {".py": "Python", ".tex": "TeX", ".v": "Verilog", ".cpp": "C++", ".java": "Java"}


class PairingScene(Scene[Round]):
    noun = "round"

    @property
    def activity(self) -> str:
        state = self.state
        if self.taking:
            return "running"
        is_to_pick = state.open_takes and not (next_in_takes(state) or state.hold or state.dormant)
        if self.persons_turn or state.question or (is_to_pick and not state.critique):
            return "waiting"
        return "running" if self.step else "ready" if self.state.hold == "idle" else "paused"

    @functools.cached_property
    def step(self) -> Step | None:
        return next_step(self.state) if self.running else None

    @property
    def turn(self) -> Turn | None:
        return self.step if isinstance(self.step, Turn) else None

    @functools.cached_property
    def coming(self) -> Turn | None:
        """The turn that is being taken or waited for."""
        step = None if self.at else due(self.state)
        return step if isinstance(step, Turn) else None

    @property
    def persons_turn(self) -> Turn | None:
        return self.coming if self.coming and self.state.seats[self.coming.seat].human else None

    @property
    def takes(self) -> Takes | None:
        """They have the stage, unless the viewer has picked a round."""
        return None if self.picked else self.state.open_takes

    @functools.cached_property
    def taking(self) -> set[int]:
        """The takes that are being written or verified."""
        steps = next_in_takes(self.state) if self.running else ()
        written = {each.call for each in steps if isinstance(each, Turn)}
        return written | {each.take for each in steps if isinstance(each, Verify)}

    @property
    def invites(self) -> bool:
        """Whether to suggest takes and a critique: for a design that is at rest."""
        state = self.state
        is_at_rest = self.status in ("accepted", "exhausted", "ready") and not state.open_takes
        is_design = self.work == "figure" and self.shown is state.current
        has_models = may_be_critiqued(state) and not state.seats[state.driver].human
        return self.can("take part") and is_at_rest and is_design and has_models

    @property
    def verifying(self) -> bool:
        return isinstance(self.step, Verify)

    @property
    def measuring(self) -> bool:
        return self.running and measuring.due(self.state) is not None

    @property
    def deadline(self) -> float | None:
        return None if self.at else timer.deadline(self.log, self.state)

    @property
    def writing(self) -> bool:
        """Whether the code panel shows a program as it arrives."""
        turn = self.turn
        is_code = turn and turn.duty in ("write", "test") and not self.state.takes_wanted
        return (
            bool(turn and is_code and not self.state.seats[turn.seat].builtin)
            and self.chosen is None
        )

    @property
    def typing(self) -> bool:
        """Whether a person may be writing a program, which the others then see."""
        turn = self.persons_turn
        by_hand = (turn and turn.duty == "write") or self.state.hold == "editing"
        return bool(by_hand) and self.chosen is None and self.at is None

    @property
    def programs(self) -> Sequence[Round]:
        return self.state.rounds

    @functools.cached_property
    def result(self) -> Round | None:
        return self.state.result

    @functools.cached_property
    def shown(self) -> Round | None:
        return self.picked or self.state.current

    @property
    def previous(self) -> Round | None:
        shown = self.shown
        return self.state.rounds[shown.number - 2] if shown and shown.number > 1 else None

    @property
    def pictured(self) -> Round | None:
        """The last render stays up while the next is being made."""
        if self.shown and self.shown.evidence:
            return self.shown
        earlier = (each.state.latest for each in reversed(self.history[: self.position]))
        return next((each for each in earlier if each and each.evidence), None)

    @property
    def before(self) -> Round | None:
        """For a round on new data, the one that shows the old."""
        shown = self.shown
        if not (shown and shown.follows) or all(each.is_script for each in shown.changes):
            return None
        earlier = self.state.round(shown.follows)
        return earlier if earlier.evidence and earlier.evidence.render else None

    @property
    def is_writable(self) -> bool:
        return is_writable(self.state.brief)

    @functools.cached_property
    def is_unwritten(self) -> bool:
        """Whether the shown program differs from its owner's file."""
        if not (self.shown and (origin := self.state.brief.origin)):
            return False
        return patches.differs(origin.name, self.blobs.get(origin.content), self.shown.program)

    def face_of(self, picture: Picture) -> Blob:
        """The preview lies on white, which would hide where a picture is transparent."""
        see_through = _has_transparency(self.blobs, picture)  # type: ignore[arg-type]
        return picture.png if see_through else picture.preview

    @functools.cached_property
    def is_by_eye(self) -> bool:
        shown = self.pictured
        return shown is not None and values.is_by_eye(self.state.brief, shown, self.blobs)

    @property
    def values_at(self) -> str | None:
        """Where the table of values is. A replay may be a file, with no server behind it."""
        brief, address = self.state.brief, f"api/sessions/{self.session}/values"
        if self.at or not brief.target or brief.borrows_look:
            return None
        if brief.target.series:
            return address
        shown = self.pictured if self.is_by_eye else None
        return f"{address}?round={shown.number}&edition={shown.edition}" if shown else None

    @property
    def hides_findings(self) -> bool:
        """Whether to hide the findings, which would reveal what a student is to find."""
        return bool(self.state.planted or self.state.settings.coach) and not self.state.ending

    @property
    def remarks(self) -> dict[int, Finding]:
        evidence = self.pictured.evidence if self.pictured else None
        return evidence.open_remarks if evidence and not self.hides_findings else {}

    @property
    def adjustable(self) -> bool:
        return self.can("drive") and not self.state.planted

    @property
    def fits(self) -> bool:
        return applies_to(self.state.brief) and not self.hides_findings

    @property
    def tuning(self) -> bool:
        return isinstance(self.step, Tune)

    @property
    def render_facts(self) -> RenderFacts:
        evidence = self.pictured.evidence if self.pictured else None
        is_at_rest = self.state.ending is not None or self.state.hold == "idle"
        return RenderFacts(
            points="png" in self.toolchain.formats and not (self.state.planted or self.at),
            traced=bool(evidence and evidence.trace) and not (self.state.planted or self.at),
            settled=bool(self.shown and self.shown.evidence),
            settling=bool(self.state.undo) and self.verifying and is_at_rest,
        )

    @property
    def pinned_lines(self) -> dict[int, str]:
        """The key of the pin on each line that has one."""
        keys = {pin.kept: pin.key for pin in self.state.pins if pin.kept}
        lines = map(one_line, self.shown.program.split("\n")) if self.shown and keys else ()
        return {number: keys[line] for number, line in enumerate(lines, 1) if line in keys}

    def named(self, pins: Sequence[Pin]) -> list[pin_names.NamedPins]:
        names, shown = self._pin_names, self.pictured
        typed = [each for each in pins if each.key not in names]
        if typed and shown and (trace := trace_of(shown.evidence, self.blobs)):
            names = names | pin_names.names_of_typed(typed, shown.program, trace)
        return pin_names.grouped(pins, names)

    @functools.cached_property
    def _pin_names(self) -> pin_names.Names:
        return pin_names.names_in(self.history[: self.position])

    def worth_saying(self, event: e.Verified) -> list[Diagnostic]:
        """Its errors, and the warnings that no earlier round has given. Each is said once."""
        said: dict[str, Diagnostic] = {}
        for each in event.evidence.diagnostics:
            if each.severity == "error" or self._first_to_say[each.message] is event:
                said.setdefault(each.message, each)
        return list(said.values())

    @functools.cached_property
    def _first_to_say(self) -> dict[str, e.Verified]:
        checks = (it.event for it in reversed(self.history) if isinstance(it.event, e.Verified))
        return {each.message: event for event in checks for each in event.evidence.diagnostics}

    def sharper(self, picture: Picture) -> dict[str, str | int]:
        """For `sharp.js`: where it can be had with more pixels than the page is first given."""
        shown, target = self.shown, self.state.brief.target
        side = max(picture.width, picture.height)
        is_redrawn = self.work == "figure" and not self.toolchain.fills_size
        is_redrawn = is_redrawn and may_run_unasked(self.state, self.log)
        if self.at:  # a replay may be a file, with no server behind it
            return {}
        if is_redrawn and shown and shown.evidence and picture is shown.evidence.render:
            round_at = f"api/sessions/{self.session}/rounds/{shown.number}"
            address = f"{round_at}/sharp/{picture.png.digest}?side=SIDE"
        elif target and target.large and picture is target.picture:
            address = picture_url(self.session, target.large)
        elif side > PREVIEW_SIDES[1]:
            address = picture_url(self.session, picture.png)
        else:
            return {}
        return {"data-sharp": address, "data-pixels": min(side, PREVIEW_SIDES[1])}

    @property
    def downloads(self) -> list[Download]:
        names = rounds.names(self.state, self.shown, self.toolchain) if self.shown else []
        return [self._download(PurePath(name)) for name in names]

    def _short_title(self) -> str:
        """Of a figure. A module keeps its name."""
        return (
            "-".join(re.findall(r"\w+", self.now.title.lower())[:5])
            if self.toolchain.formats
            else ""
        )

    def _download(self, file: PurePath) -> Download:
        """Named after the target, unless a program or its tests find it by name."""
        brief = self.state.brief
        if file.name in brief.inputs:
            return Download(file.name, file.name, file.name)
        label = _LANGUAGES.get(file.suffix, file.suffix[1:].upper())
        stem = self._short_title() or file.stem
        if target := brief.target:
            stem = "-".join([PurePath(target.name).stem, *re.findall(r"\w+", target.part.lower())])
        return Download(file.name, label, stem + file.suffix)


@functools.lru_cache(4096)
def _has_transparency(blobs: Blobs, picture: Picture) -> bool:
    return picture.png != picture.preview and not is_opaque(open_picture(blobs, picture))
