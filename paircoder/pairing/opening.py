"""Opens a session, or refuses before anything is spent."""

from paircoder.events import Opened, Started
from paircoder.inputs.task import Task, prepare
from paircoder.log.session import Session
from paircoder.log.store import Store
from paircoder.pairing.abilities import BUILTIN_CANNOT_TEST, builtin_cannot_drive
from paircoder.records.blobs import Staged, copy_blobs
from paircoder.records.seats import Seats, SeatSpec
from paircoder.records.settings import Settings
from toolchains import InputError, Toolchain


def open_session(
    task: Task, seats: Seats, settings: Settings, store: Store, *, waits: bool = False
) -> tuple[Session, Toolchain]:
    """With `waits`, the given program is run, and no agent starts until a person asks."""
    staged = Staged(store)  # so that a refused task leaves nothing in the store
    default = "svg" if seats["A"].builtin else "matplotlib"
    brief, toolchain = prepare(task, staged, settings.limits, default)
    if seats["A"].builtin and brief.code is None and (reason := builtin_cannot_drive(brief)):
        raise InputError(reason)
    if settings.test_first:
        if not toolchain.test_formats:
            raise InputError(
                f"Test first needs tests, which {toolchain.name} programs do not have."
            )
        if settings.mode == "single":
            raise InputError("Test first needs a Navigator, which single mode does not have.")
        check_tester(seats["B" if settings.mode == "pair" else "A"])
    copy_blobs(brief, staged, store)
    started = Started(brief=brief, settings=settings, seats=seats)
    return Session.create(store, started, *[Opened()] * waits), toolchain


def check_tester(navigator: SeatSpec) -> None:
    if navigator.builtin:
        raise InputError(BUILTIN_CANNOT_TEST)
    if navigator.human:
        raise InputError("Test first needs a model as Navigator. Give your own tests as a file.")
