"""Inside a worker: aligns a model with its target, by the simplest transform that fits."""

import itertools
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
import trimesh
from scipy.spatial.transform import Rotation

from toolchains.mesh.measuring import FINEST, Surface
from toolchains.mesh.parts import Points

_FEW, _MANY = 96, 2400
"""Points with which a placement is first tried, and then judged."""
_REFINED = 2
_STEPS = 6
_REACH = 0.1
_WORTH_CHANGING, _NOISE = 0.7, 0.002
_SAME_SIZE = 0.003
_QUARTER_TURNS = [
    turn.as_matrix().round()
    for turn in sorted(Rotation.create_group("O"), key=lambda turn: round(turn.magnitude(), 3))
]


@dataclass(frozen=True)
class Placement:
    """Turns and scales a model about the middle of its box, and moves that to `centre`."""

    origin: Points
    centre: Points
    scale: float = 1
    turn: Points = field(default_factory=lambda: np.eye(3))
    """A matrix, which may also mirror."""

    def __call__(self, points: Points) -> Points:
        return np.asarray((points - self.origin) @ self.turn.T * self.scale + self.centre)

    def laid(self, mesh: trimesh.Trimesh) -> trimesh.Trimesh:
        faces = mesh.faces[:, ::-1] if self.mirrors else mesh.faces
        return trimesh.Trimesh(self(mesh.vertices), faces, process=False)

    def undone(self) -> Self:
        return type(self)(self.centre, self.origin, 1 / self.scale, self.turn.T)

    @property
    def resizes(self) -> bool:
        return abs(self.scale - 1) > _SAME_SIZE

    @property
    def mirrors(self) -> bool:
        return bool(np.linalg.det(self.turn) < 0)


def place(model: Surface, target: Surface) -> Placement:
    """None, a move, a scale, a quarter turn, or a mirror."""
    fit = _PlacementSearch(model, target)
    origin = model.mesh.bounds.mean(axis=0)
    chosen = Placement(origin, origin)
    least = fit.cost(chosen)
    scales = {1, target.side / model.side, np.sqrt(target.mesh.area / model.mesh.area)}
    ours, theirs = (np.sort(each.mesh.extents) for each in (model, target))
    if np.allclose(ours, theirs, rtol=_SAME_SIZE, atol=0):
        scales = {1}
    upright, *turns = _QUARTER_TURNS
    for tried in (
        fit.flush([upright], [1]),
        fit.flush([upright], scales - {1}),
        fit.centred(turns, scales),
        fit.centred([-each for each in _QUARTER_TURNS], scales),
    ):
        if least <= _NOISE or not tried:
            continue
        cost, best = fit.best(tried)
        if cost < (_WORTH_CHANGING / (3 if best.mirrors else 1)) * least - _NOISE:
            least, chosen = cost, best
    return chosen


@dataclass(frozen=True)
class _PlacementSearch:
    model: Surface
    target: Surface

    def centred(self, turns: Iterable[Points], scales: Iterable[float]) -> list[Placement]:
        origin, centre = (each.mesh.bounds.mean(axis=0) for each in (self.model, self.target))
        return [Placement(origin, centre, s, turn) for s, turn in itertools.product(scales, turns)]

    def flush(self, turns: Iterable[Points], scales: Iterable[float]) -> list[Placement]:
        """Also tries aligning the boxes' corners, since a missing boss moves a box's centre."""
        ways = np.array([(0, 0, 0), *itertools.product((-0.5, 0.5), repeat=3)])
        return [
            replace(each, centre=each.centre + way * spare)
            for each in self.centred(turns, scales)
            for spare in [self.target.mesh.extents - self.model.mesh.extents * each.scale]
            for way in ways
        ]

    def best(self, tried: list[Placement]) -> tuple[float, Placement]:
        """A nearly symmetrical part fits in many ways, which only many points tell apart."""
        rough = np.array([self.cost(each, _FEW) for each in tried])
        likely = [tried[at] for at in np.argsort(rough, kind="stable")[:12]]
        likely.sort(key=lambda each: round(self.cost(each), 4))
        refined = [*likely[:1], *map(self._refined, likely[:_REFINED])]
        costs = [(self.cost(each) + _NOISE * (at > 0), each) for at, each in enumerate(refined)]
        return min(costs, key=lambda pair: pair[0])

    def cost(self, placement: Placement, count: int = _MANY) -> float:
        """Uses each gap's square root, so most faces matching exactly beats all matching nearly."""
        gaps = [
            self._gaps(self.model, self.target, placement, count),
            self._gaps(self.target, self.model, placement.undone(), count) * placement.scale,
        ]
        return float(np.sqrt((np.hstack(gaps) / self.target.side - FINEST).clip(0, _REACH)).mean())

    @staticmethod
    def _gaps(one: Surface, other: Surface, placement: Placement, count: int) -> Points:
        points, faces = one.probes(count)
        gaps, near = other.across(placement(points), _REACH * other.side)
        return np.asarray(np.abs(gaps) - one.sags[faces] * placement.scale - other.sags[near])

    def _refined(self, placement: Placement) -> Placement:
        """Iterated closest points, from point to plane. Far ones, which differ, count little."""
        side, points = self.target.side, self.model.points[: _MANY // 3]
        for step in range(_STEPS):
            laid = placement(points)
            gaps, faces = self.target.across(laid, _REACH * side)
            normals = self.target.mesh.face_normals[faces]
            growth = ((laid - placement.centre) * normals).sum(axis=1) / side
            effects = np.column_stack([normals, growth * (placement.scale != 1)])
            gaps = gaps.clip(-side, side)
            weights = 1 / (1 + (gaps / (0.03 * side / 2**step)) ** 2)
            change = np.linalg.lstsq(effects * weights[:, None], -gaps * weights, rcond=0.02)[0]
            scale = placement.scale * (1 + np.clip(change[3] / side, -0.1, 0.1))
            placement = replace(placement, centre=placement.centre + change[:3], scale=scale)
        return placement
