"""What a batch may cost, from the first prompts of a few of its tasks."""

from collections.abc import Iterable, Iterator, Sequence
from statistics import fmean

import toolchains
from paircoder.benchmarks.plans import Arm, Plan
from paircoder.discovery import islands
from paircoder.discovery.turns import Mutate
from paircoder.log.discovery_state import Discovery
from paircoder.log.session import Session
from paircoder.pairing.turns import Turn
from paircoder.providers.catalogue import price_of
from paircoder.records.seats import SeatSpec
from paircoder.records.usage import CHARACTERS_A_TOKEN, Usage
from toolchains.record import Record

_PICTURE, _PROGRAM, _EVIDENCE, _REVIEW = 1000, 600, 300, 150
ASSUMPTIONS = (
    f"This takes a program to be {_PROGRAM} tokens and a picture {_PICTURE:,}. "
    "Reasoning, a judge, and replies that are asked for again come on top."
)
Call = tuple[SeatSpec, int, int]
"""Who is asked, and the tokens in and out."""


class Estimate(Record):
    least: Usage = Usage()
    """If every first program is accepted."""
    most: Usage = Usage()
    """If none ever is."""
    obstacle: str = ""
    """Why none of the sampled tasks could be opened, if so. There is then no estimate."""

    def __str__(self) -> str:
        least, most = self.least, self.most
        if self.obstacle:
            return f"None can be made. {self.obstacle}"
        if not most.calls:
            return "No model calls."
        calls = _between(f"{least.calls:,}", f"{most.calls:,}") + " call" + "s" * (most.calls > 1)
        tokens = _between(*(f"{float(f'{each.tokens:.2g}'):,.0f}" for each in (least, most)))
        if least.dollars is None or most.dollars is None:
            return f"{calls} and about {tokens} tokens, at a price that is unknown."
        cost = _between(f"${least.dollars:,.2f}", f"${most.dollars:,.2f}")
        return f"{calls}, about {tokens} tokens and {cost}."


def estimate(plan: Plan, samples: Sequence[Session], tasks: int) -> Estimate:
    """`samples` are some of the tasks' sessions, as they begin."""
    prompt = round(fmean(map(_first_prompt, samples)))
    least, most, drivers = list[Call](), list[Call](), set[SeatSpec]()
    for arm in plan.arms:
        if samples[0].state.discovery:
            calls = Discovery(arm.approach).most_calls
            others = 0 if arm.approach.samples else 3 * _PROGRAM
            least.append((arm.seats["A"], prompt, _PROGRAM))
            most += [least[-1], *[(arm.seats["A"], prompt + others, _PROGRAM)] * (calls - 1)]
            continue
        drafted = bool(samples[0].state.rounds) or (plan.shared_draft and arm.seats["A"] in drivers)
        drivers.add(arm.seats["A"])
        draws = "png" in toolchains.get(samples[0].state.brief.toolchain).formats
        later = prompt + _PROGRAM + _EVIDENCE + _PICTURE * draws
        first = [] if drafted else [(arm.seats["A"], prompt, _PROGRAM)]
        least += [*first, *_pairing(arm, later, 1)]
        most += [*first, *_pairing(arm, later, arm.settings.rounds)]
    return Estimate(least=_priced(least, tasks), most=_priced(most, tasks))


def _pairing(arm: Arm, prompt: int, rounds: int) -> Iterator[Call]:
    """The calls after the first draft."""
    if arm.settings.mode == "single":
        return
    driver, navigator = arm.seats["A"], arm.seats["B" if arm.settings.mode == "pair" else "A"]
    yield from [(navigator, prompt, _PROGRAM)] * arm.settings.test_first
    yield from [(navigator, prompt, _REVIEW)] * rounds
    yield from [(driver, prompt + _REVIEW, _PROGRAM)] * (rounds - 1)


def _first_prompt(session: Session) -> float:
    state = session.state
    turn = Mutate(islands.plan(state.discovery)[0], 0) if state.discovery else Turn("write", "A", 1)
    prompt = turn.prompt(state, toolchains.get(state.brief.toolchain), session.store)
    return prompt.characters / CHARACTERS_A_TOKEN + _PICTURE * len(prompt.pictures)


def _priced(calls: Iterable[Call], tasks: int) -> Usage:
    usage = Usage()
    for seat, read, written in calls:
        if not seat.builtin:
            price = price_of(seat)
            usage += Usage(
                calls=tasks,
                input_tokens=tasks * read,
                output_tokens=tasks * written,
                dollars=None if price is None else tasks * (read * price[0] + written * price[1]),
            )
    return usage


def _between(least: str, most: str) -> str:
    return least if least == most else f"{least} to {most}"
