"""Pairing, discovering, checking and reading figures from Python."""

import queue
from collections.abc import Generator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import toolchains
from paircoder import acts
from paircoder.discovery.filling import returned
from paircoder.discovery.opening import open_discovery
from paircoder.engine import Crew, play
from paircoder.events import Event, Token
from paircoder.events.discovery import Approach
from paircoder.inputs.descriptions import description_of
from paircoder.inputs.examples import Columns, ParsedExamples, read_file, read_sheet
from paircoder.inputs.files import File, Source, load
from paircoder.inputs.task import Task, prepare
from paircoder.log.session import Session
from paircoder.log.state import State
from paircoder.log.store import MemoryStore, Store
from paircoder.pairing.opening import open_session
from paircoder.providers.keys import Keyring
from paircoder.records.evidence import Evidence
from paircoder.records.seats import choose_seats
from paircoder.records.settings import Settings
from paircoder.runtime import background
from paircoder.synthesis.examples import Example
from paircoder.verify.verifier import Verifier
from paircoder.verify.warming import warm_up
from toolchains import InputError, Limits
from toolchains.boxes import Box
from toolchains.chart import Chart


@dataclass(frozen=True)
class Run:
    """Iterate over it to play the session. Leaving the loop early stops it.

    The loop ends when the session does, or when it waits for a person: see `acts`.
    """

    session: Session
    crew: Crew

    @property
    def state(self) -> State:
        return self.session.state

    def __iter__(self) -> Generator[Event | Token]:
        """Every event from the start, and each token as it arrives."""
        news: queue.SimpleQueue[Event | Token | None] = queue.SimpleQueue()
        yield from (entry.event for entry in self.session.log)
        self.session.listeners.append(news.put)
        playing = background.start(play(self.session, self.crew))
        playing.add_done_callback(lambda _: news.put(None))
        try:
            while (item := news.get()) is not None:
                yield item
        finally:
            self.session.listeners.remove(news.put)
            if not playing.done():
                acts.stop(self.session)
            playing.result()

    def finish(self) -> State:
        """Play to the end without looking."""
        for _ in self:
            pass
        return self.state

    def filled(self) -> File:
        """A discovery's sheet as it stands, with its blanks filled."""
        now = self.state.discovery
        if not (now and now.sheet):
            raise InputError("This run has no sheet to fill.")
        return returned(now, self.session.store)

    def resume(self) -> Self:
        """Reopen a run that was paused, stopped or failed. No finished call is made again."""
        acts.resume(self.session)
        return self


def pair(
    task: Task,
    *,
    model: str | None = None,
    partner: str | None = None,
    api_base: str | None = None,
    partner_api_base: str | None = None,
    api_key: str | None = None,
    settings: Settings | None = None,
    store: Store | None = None,
    attended: bool = False,
) -> Run:
    """Open a session. `api_key` serves `model`, and a partner at the same endpoint or provider.

    If it is `attended`, a question from the pair waits for `acts.say`. Otherwise it goes on.
    """
    seats, keys = choose_seats(model, partner, api_base, partner_api_base), Keyring()
    if api_key:
        keys.add(seats["A"], api_key)
        seats = {name: keys.prefer_typed(seat) for name, seat in seats.items()}
    session, toolchain = open_session(task, seats, settings or Settings(), store or MemoryStore())
    return Run(session, Crew(toolchain, keys, attended=attended))


def discover(
    examples: Source | list[Example] | tuple[Example, ...] = (),
    *,
    model: str | None = None,
    api_base: str | None = None,
    api_key: str | None = None,
    approach: Approach | None = None,
    black_box: Source | None = None,
    hold_out: int = 0,
    hint: str = "",
    output: str | None = None,
    inputs: Sequence[str] = (),
    apply: Source | None = None,
    settings: Settings | None = None,
    store: Store | None = None,
) -> Run:
    """Open a discovery. In a table of examples, `output` and `inputs` name the columns.

    `apply` is a file whose blanks are to be filled. Alone, it gives the examples too.
    """
    seat, keys = choose_seats(model, api_base=api_base)["A"], Keyring()
    settings = settings or Settings()
    if api_key:
        keys.add(seat, api_key)
    reading = read_clues(examples, apply, settings.limits, Columns(output, inputs))
    session = open_discovery(
        reading,
        keys.prefer_typed(seat),
        approach or Approach(),
        settings,
        store or MemoryStore(),
        black_box=black_box,
        hold_out=hold_out,
        hint=hint,
    )
    return Run(session, Crew(toolchains.get("python"), keys))


def read_clues(
    examples: Source | list[Example] | tuple[Example, ...],
    apply: Source | None,
    limits: Limits,
    columns: Columns,
) -> ParsedExamples:
    """The examples, and the sheet to fill. `columns` are those of the file that is filled."""
    if apply and (not examples or examples == apply):
        examples, apply, columns = apply, None, columns._replace(to_fill=True)
    if isinstance(examples, list | tuple):
        reading = ParsedExamples(tuple(examples))
    else:
        reading = _read_examples(examples, limits, Columns(columns.output) if apply else columns)
    if reading.sheet and not reading.examples:
        raise InputError(
            f'The column "{reading.sheet.sheet.output}" is empty. '
            "Fill in some outputs, or name another column."
        )
    if columns.to_fill and not reading.sheet:
        raise InputError("A file to fill must be a table, unless examples are given beside it.")
    if apply is None:
        return reading
    learnt = Columns(reading.output_column, reading.input_columns)
    file = load(apply, limits, "data")
    return reading.filling(read_sheet(file, reading.examples, limits, learnt, columns))


def _read_examples(source: Source, limits: Limits, columns: Columns) -> ParsedExamples:
    """The pictures that a file names lie in its own folder, or beneath it."""
    file = load(source, limits, "data")

    def picture(name: str) -> bytes | None:
        if isinstance(source, File):
            return None
        folder = Path(source).resolve().parent
        try:
            path = (folder / name).resolve()
            inside = path.is_relative_to(folder) and path.is_file()
        except (OSError, ValueError):
            return None
        return load(path, limits, "picture").content if inside else None

    return read_file(file.name, file.content, limits, columns=columns, pictures=picture)


def check(task: Task, *, limits: Limits | None = None, store: Store | None = None) -> Evidence:
    """Verify `task.code` once, with no seats. The evidence's pictures go into `store`."""
    verifier = bench_for(task, limits or Limits(), store or MemoryStore())
    return verifier.verify(verifier.brief.code or "")


def read(
    figure: Source,
    *,
    page: int | None = None,
    crop: Box | None = None,
    limits: Limits | None = None,
) -> Chart:
    """The axes, values and texts of a chart. A bitmap gives no values, and nothing exact."""
    limits = limits or Limits()
    return description_of(load(figure, limits, "picture"), page, crop, limits)


def bench_for(task: Task, limits: Limits, store: Store) -> Verifier:
    """Read and check the files of a task that has a program."""
    if not task.code:
        raise InputError("There is no program to check.")
    brief, toolchain = prepare(task, store, limits, default="python")
    warm_up(toolchain)
    return Verifier(brief, toolchain, store, limits)
