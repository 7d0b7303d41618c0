"""What the toolchain and the comparison say of one program."""

from collections.abc import Callable

from pydantic import Field

from paircoder.figures.finding import Finding, score_of
from paircoder.records.blobs import Blob
from paircoder.records.meshes import Distances, Mesh
from paircoder.records.pictures import Picture
from paircoder.records.revision import SIDE_EFFECT, Revision
from toolchains import Diagnostic, Result, Tally
from toolchains.mesh.shape import Shape
from toolchains.record import Record

_ALL_BUT_EXACT = 0.99


class Trial(Record):
    """The Navigator's own tests. They may be wrong, so they never decide `ok`."""

    tests: Tally | None
    diagnostics: tuple[Diagnostic, ...]

    @classmethod
    def of(cls, result: Result) -> "Trial":
        """Tests that neither fail nor count anything have warnings that say why."""
        undecided = () if result.tests else result.diagnostics
        return cls(tests=result.tests, diagnostics=result.errors or undecided)


class Choice(Record):
    """One of several figures that a program makes."""

    name: str
    line: int | None = None
    thumbnail: Blob | None = None


class Evidence(Record):
    ok: bool
    """It ran, made its artifact and passed its tests."""
    diagnostics: tuple[Diagnostic, ...] = ()
    facts: tuple[str, ...] = ()
    output: str = ""
    tests: Tally | None = None
    trial: Trial | None = None
    render: Picture | None = None
    """Its picture, a view of its 3D model, or a picture that explains it, such as a waveform."""
    mesh: Mesh | None = None
    shape: Shape | None = None
    distances: Distances | None = None
    aligned: Blob | None = None
    """The render laid over the target's frame."""
    difference: Blob | None = None
    score: float | None = None
    """From 0 to 1, or None without a target."""
    likeness: float | None = None
    """The score before its findings are counted."""
    ssim: float | None = None
    findings: tuple[Finding, ...] = ()
    checks: tuple[Finding, ...] = ()
    """What would go wrong in print. Only where there is no picture to match."""
    intended: tuple[Finding, ...] = ()
    """Differences from the target that a person asked for or made. They do not count."""
    revision: Revision | None = None
    unchecked: bool = False
    """PairCoder's own comparison or checks failed, so the lack of findings says nothing."""
    closeups: Blob | None = None
    """One sheet of the findings, target beside render."""
    trace: Blob | None = None
    """The render's `Trace`, as JSON."""
    pasted: bool = False
    figures: tuple[Choice, ...] = ()
    figure: int | None = None
    """Where the program makes several, which of them this is about, from 1."""
    read: dict[str, Blob] = Field(default_factory=dict)
    """The files of its project that the program read, and no earlier round had."""
    seconds: float = 0

    @property
    def errors(self) -> tuple[Diagnostic, ...]:
        return tuple(each for each in self.diagnostics if each.severity == "error")

    @property
    def remarks(self) -> tuple[Finding, ...]:
        """Findings and checks, in the order in which they are numbered."""
        return self.findings + self.checks

    @property
    def open_remarks(self) -> dict[int, Finding]:
        return {number: each for number, each in enumerate(self.remarks, 1) if not each.dismissed}

    @property
    def own_remarks(self) -> list[Finding]:
        """The open ones, but for those that the approved round had too."""
        inherited = self.revision.inherited if self.revision else ()
        return [each for number, each in self.open_remarks.items() if number not in inherited]

    @property
    def side_effects(self) -> list[Finding]:
        return [each for each in self.open_remarks.values() if each.kind == SIDE_EFFECT]

    def dismissing(self, unwanted: Callable[[Finding], bool]) -> "Evidence":
        if all(each.dismissed == unwanted(each) for each in self.remarks):
            return self
        findings, checks = (
            tuple(each.model_copy(update={"dismissed": unwanted(each)}) for each in remarks)
            for remarks in (self.findings, self.checks)
        )
        scored = self.ok and self.likeness is not None
        score = score_of(self.likeness or 0, findings) if scored else self.score
        return self.model_copy(update={"findings": findings, "checks": checks, "score": score})

    @property
    def strays(self) -> bool:
        """Whether enough of a 3D model is off its target mesh to show in its `distances`."""
        if not (self.shape and self.shape.likeness):
            return False
        is_named = bool(self.findings or self.shape.strays)
        return is_named or self.shape.likeness.fine_f_score < _ALL_BUT_EXACT

    @property
    def summary(self) -> str:
        words = ["passes" if self.ok else "fails"]
        if self.tests and self.ok:
            words = [f"passes {self.tests.passed} of {self.tests.total} tests"]
        elif self.tests:
            words.append(f"with {self.tests.passed} of {self.tests.total} tests passed")
        if self.ok and self.score is not None:
            words.append(f"score {two_places(self.score)}")
        return ", ".join(words + ["unchecked"] * self.unchecked)


def two_places(score: float) -> str:
    """Rounds to two decimals, but only a perfect score shows as 1.00."""
    return f"{score if score >= 1 else min(score, 0.99):.2f}"
