"""Opens a spot-the-fault session: plants a fault, and has the toolchain confirm that it shows."""

import itertools
import random
from dataclasses import replace

from paircoder.events import Planted, Started, Verified
from paircoder.inputs.storing import Target
from paircoder.log.session import Session
from paircoder.log.store import Store
from paircoder.records.blobs import Staged, copy_blobs
from paircoder.records.evidence import Evidence
from paircoder.records.seats import HUMAN, SeatSpec
from paircoder.records.settings import Settings
from paircoder.teaching.faults import PlantedFault, faults
from paircoder.verify.verifier import Verifier
from toolchains import InputError

_MOST_TRIES = 24
_SECONDS_PER_TRY = 5
_LINES_HINTED = 5
_PROMPT = "One line of this program has been changed. Find it, from the code and the evidence."


def plant(
    verifier: Verifier, program: str, store: Store, *, student: str = "", seed: int | None = None
) -> Session:
    """`program` works on `verifier`. If it draws, what it draws becomes the target."""
    staged, draw = Staged(verifier.blobs), random.Random(seed)
    brief = verifier.brief.model_copy(update={"target": None, "origin": None, "notes": ()})
    sound = replace(verifier, brief=brief, blobs=staged).verify(program)
    if not sound.ok:
        raise InputError("A fault can only be planted in a program that works.")
    portrait = sound.render if verifier.toolchain.formats else None
    if not (portrait or sound.tests or brief.tests):
        raise InputError("A fault would not show: this program has no picture and no tests.")
    if portrait:
        target = Target(name="target.png", picture=portrait, mesh=sound.mesh)
        brief = brief.model_copy(update={"target": target})
    limits = verifier.limits.within(_SECONDS_PER_TRY + 2 * sound.seconds)
    trying = replace(verifier, brief=brief, blobs=staged, limits=limits)
    for fault in itertools.islice(faults(program, verifier.toolchain.language, draw), _MOST_TRIES):
        if _shows(evidence := trying.verify(fault.program), tested=bool(brief.tests)):
            break
    else:
        raise InputError("No small fault shows in this program. Try another one.")
    purpose = f"\n\nIt is meant to do this: {brief.prompt}" if brief.prompt and not portrait else ""
    events = (
        Started(
            brief=brief.model_copy(update={"code": fault.program, "prompt": _PROMPT + purpose}),
            settings=Settings(switch="none", limits=verifier.limits),
            seats={"A": SeatSpec(), "B": SeatSpec(model=HUMAN, name=student)},
        ),
        Planted(line=fault.line, original=program, hints=_hints(fault, draw)),
        Verified(evidence=evidence),
    )
    copy_blobs(events, staged, store)
    return Session.create(store, *events)


def _shows(evidence: Evidence, tested: bool) -> bool:
    """Whether the fault shows as a wrong picture or answer. A crash would reveal its line."""
    if tested or evidence.tests:
        return not evidence.ok and not any(each.line for each in evidence.errors)
    return evidence.ok and (bool(evidence.findings) or evidence.strays)


def _hints(fault: PlantedFault, draw: random.Random) -> tuple[str, ...]:
    first = max(1, fault.line - draw.randrange(_LINES_HINTED))
    last = min(first + _LINES_HINTED - 1, len(fault.program.splitlines()))
    return f"What was changed is {fault.kind}.", f"It is between lines {first} and {last}."
