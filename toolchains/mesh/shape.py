"""What is measured of a model. Cheap to import. `docs/toolchains/meshes.md` defines each."""

from pydantic import TypeAdapter

from toolchains.record import Record


class Topology(Record):
    """Counts of edges."""

    edges: int
    open: int
    flipped: int
    non_manifold: int


class Likeness(Record):
    """To a target mesh. Lengths are shares of the target's longest side."""

    f_score: float
    """At 0.05."""
    fine_f_score: float
    """At 0.01."""
    chamfer: float
    normal_consistency: float
    iou: float | None
    """None unless both are solids."""


class Difference(Record):
    """From a target mesh. It has the fields of a finding."""

    kind: str
    text: str
    weight: float
    box: tuple[int, int, int, int]
    render_box: tuple[int, int, int, int]
    """In the target's picture, and in the model's."""
    bounds: tuple[float, ...]
    render_bounds: tuple[float, ...]
    """The low x, y and z and then the high, in the target's coordinates and in the model's."""


DIFFERENCES = TypeAdapter(list[Difference])


class Shape(Record):
    topology: Topology
    likeness: Likeness | None = None
    strays: tuple[str, ...] = ()
    """What sessions saved by 0.1.0 have in place of findings."""
    outline: float | None = None
    """How well its silhouette can be made to match a target picture's, from 0 to 1."""

    @property
    def closeness(self) -> float | None:
        """Before its differences are counted."""
        return self.likeness.f_score if self.likeness else self.outline
