"""Where a discovery stands. `fold.py` works it out from the events."""

import functools
import math
from dataclasses import dataclass, field
from itertools import islice
from typing import Literal

from paircoder.events.discovery import Approach, BlackBox, Filled, Mutation, Question
from paircoder.records.sheets import UserSheet
from paircoder.synthesis import analysis
from paircoder.synthesis.examples import Example, Inputs, most_slips
from paircoder.synthesis.memorising import memorising
from toolchains.python.calls import CallResult

STAGES = ((0.2, 3), (0.4, 3), (0.7, 6), (1.0, 8))
"""The share of the examples that each shows, and the calls that it may make."""
LAST_STAGE = len(STAGES) - 1
ACTIVE_CALLS = 50
MOST_RIVALS = 4
PATIENCE = 5
"""Children without gain, batches without a surprise, or rivals put to the black box."""


@dataclass(frozen=True)
class Candidate:
    number: int
    program: str
    origin: Literal["model", "search", "person"]
    parent: int | None
    island: int | None
    remark: str
    seen: frozenset[str]
    """The inputs whose outputs its author could have known."""
    outcomes: dict[str, CallResult] = field(default_factory=dict)
    passed: frozenset[str] = frozenset()

    @property
    def rung(self) -> int:
        return analysis.rung(self.program)


@dataclass(frozen=True)
class Discovery:
    approach: Approach
    black_box: BlackBox | None = None
    for_session: str | None = None
    input_columns: tuple[str, ...] = ()
    output_column: str = ""
    by_model: bool = True
    """Otherwise the built-in search has the seat."""
    examples: tuple[Example, ...] = ()
    """All of them, smallest first."""
    order: tuple[str, ...] = ()
    """Their keys, as they were given."""
    injected: frozenset[str] = frozenset()
    """Those that came after the start. They do not wait for their stage."""
    shown: frozenset[str] = frozenset()
    candidates: tuple[Candidate, ...] = ()
    steered_after: tuple[int, ...] = ()
    """How many candidates there were at each of a person's hints and edits."""
    hinted: bool = False

    stage: int = 0
    stage_calls: int = 0
    stage_began_after: int = 0
    plan: tuple[Mutation, ...] = ()
    calls_planned: int = 0

    sheet: UserSheet | None = None
    tried: tuple[Inputs, ...] = ()
    filling: Filled | None = None
    ranking: tuple[int, ...] = ()
    """The latest search's candidates."""
    out_of_time: bool = False

    searched: bool = False
    probed: bool = False
    filled: bool = False
    """All three are about the examples and the rows as they are now."""
    questions: tuple[Question, ...] = ()
    awaiting: bool = False
    """The search cannot go on until the questions are answered."""
    declined: frozenset[str] = frozenset()
    refusal: str = ""
    """Why the black box last gave no answer."""
    batches: int = 0
    calm_batches: int = 0
    """Batches in a row that called for no new candidate."""
    rival_rounds: int = 0

    def candidate(self, number: int) -> Candidate:
        return self.candidates[range(1, len(self.candidates) + 1).index(number)]

    @property
    def preferred_after(self) -> int:
        """Candidates after this one follow a person's latest hint or edit."""
        return max(self.steered_after, default=0)

    @property
    def staged(self) -> bool:
        chosen = self.approach
        return self.by_model and chosen.curriculum and not (chosen.active or chosen.samples)

    @property
    def last_stage(self) -> bool:
        return not self.staged or self.stage >= LAST_STAGE

    @property
    def allowance(self) -> int:
        return STAGES[min(self.stage, LAST_STAGE)][1] if self.staged else self.most_calls

    @property
    def most_calls(self) -> int:
        searching = ACTIVE_CALLS if self.approach.active else sum(calls for _, calls in STAGES)
        return self.approach.samples or searching

    @functools.cached_property
    def training(self) -> tuple[Example, ...]:
        return tuple(each for each in self.examples if not each.held_out)

    @functools.cached_property
    def in_stage(self) -> tuple[Example, ...]:
        return self.training if self.last_stage else self.up_to(self.stage)

    def up_to(self, stage: int) -> tuple[Example, ...]:
        count = math.ceil(round(STAGES[stage][0] * len(self.training), 6))
        return tuple(
            each
            for place, each in enumerate(self.training)
            if place < count or each.key in self.injected
        )

    def fits(self, candidate: Candidate, examples: tuple[Example, ...]) -> bool:
        return bool(examples) and all(each.key in candidate.passed for each in examples)

    @functools.cached_property
    def scores(self) -> dict[int, float]:
        """On the present stage's examples."""
        keys = {each.key for each in self.in_stage}
        return {
            each.number: analysis.score(
                len(keys & each.passed) / max(1, len(keys)), each.program, self.in_stage
            )
            for each in self.candidates
        }

    @functools.cached_property
    def memorisers(self) -> dict[int, str]:
        """Why each is one. A few examples may well be special cases, so only all of them tell."""
        fitting = [
            each for each in self.candidates if self.last_stage and self.fits(each, self.training)
        ]
        reasons = {each.number: memorising(each.program, self.training) for each in fitting}
        return {number: reason for number, reason in reasons.items() if reason}

    def explains(self, candidate: Candidate) -> bool:
        return self.fits(candidate, self.in_stage) and candidate.number not in self.memorisers

    @functools.cached_property
    def ranked(self) -> list[Candidate]:
        """Best first. Beside a model, what the search finds is only ever a rival."""

        def merit(each: Candidate) -> tuple[object, ...]:
            explains = self.explains(each)
            preferred = explains * sum(each.number > count for count in self.steered_after)
            # Of two that score alike, the simpler; the search lists its most believable first.
            tie, score = (-each.rung, -len(each.program)), round(self.scores[each.number], 2)
            if each.origin == "search":
                listed = (
                    self.ranking[::-1].index(each.number) + 1 if each.number in self.ranking else 0
                )
                tie, score = (listed, -each.number), 1 if explains or listed else score
            return explains, each.number not in self.memorisers, preferred, score, *tie

        own = [each for each in self.candidates if each.origin != "search" or not self.by_model]
        return sorted((each for each in own if each.outcomes), key=merit, reverse=True)

    @property
    def leader(self) -> Candidate | None:
        return self.ranked[0] if self.ranked else None

    @property
    def rivals(self) -> list[Candidate]:
        return [each for each in self.candidates if each is not self.leader and self.explains(each)]

    @functools.cached_property
    def contenders(self) -> tuple[int, ...]:
        """The candidate that fills the rows, if any gets most examples right, and its rivals."""
        leader, needed = self.leader, {each.key for each in self.in_stage}
        if not leader or 2 * len(right := needed & leader.passed) <= len(needed):
            return ()
        alike = (
            each.number
            for each in self.candidates[::-1]
            if each is not leader and right <= each.passed and each.number not in self.memorisers
            if each.origin != "search" or each.number in self.ranking
        )
        return (leader.number, *islice(alike, MOST_RIVALS))

    @functools.cached_property
    def slips(self) -> tuple[Example, ...]:
        """The one or two examples that the leader misses, if it fits all the others."""
        leader = self.leader
        missed = [each for each in self.training if leader and each.key not in leader.passed]
        return tuple(missed) if len(missed) <= most_slips(len(self.training)) else ()

    @property
    def has_rows(self) -> bool:
        return bool(self.tried or (self.sheet and self.sheet.blanks))

    @property
    def caution(self) -> str:
        """In a word or two, why the result must be looked at before it is used."""
        if any(each.key not in self.declined for each in self.slips):
            return "check a slip"
        is_explained = self.leader and self.explains(self.leader)
        return (
            "fits, with doubts" if is_explained and self.filling and self.filling.doubtful else ""
        )

    def foresight(self, candidate: Candidate) -> tuple[int, int]:
        """How many examples it got right before its author saw them, and out of how many."""
        unseen = {each.key for each in self.examples} - candidate.seen
        return len(unseen & candidate.passed), len(unseen)

    def lineage(self, candidate: Candidate) -> list[Candidate]:
        """Its ancestors and itself, oldest first."""
        line = [candidate]
        while parent := line[0].parent:
            line.insert(0, self.candidate(parent))
        return line
