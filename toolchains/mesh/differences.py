"""Inside a worker: describes how a model differs from its target, and weighs each difference."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
import trimesh
from scipy.spatial.transform import Rotation

from toolchains.mesh.measuring import Surface
from toolchains.mesh.parts import Points, in_words
from toolchains.mesh.placing import Placement, place
from toolchains.mesh.regions import Region, regions
from toolchains.mesh.shape import Difference
from toolchains.mesh.solids import outside
from toolchains.mesh.views import Frame

_ANY = 0.13
"""The weight of any one clear difference. It is enough to bring a score under 0.9."""
_CLEAR = 0.002
"""The depth of a clear difference, as a share of the target's longest side."""
_MOST_NAMED = 7
_MM_IN_A_METRE = 1000
_FEATURES = {
    ("target", "extra"): ("missing", "the model lacks a hole or pocket"),
    ("target", "missing"): ("missing", "the model lacks a boss or part"),
    ("model", "extra"): ("extra", "the model has a boss or part that the target lacks"),
    ("model", "missing"): ("extra", "the model has a hole or pocket that the target lacks"),
}
_RESIZED = {
    ("hole", "extra"): "the hole or pocket is too small",
    ("hole", "missing"): "the hole or pocket is too large",
    ("boss", "extra"): "the boss or part is too large",
    ("boss", "missing"): "the boss or part is too small",
}
_MATERIAL = {
    "extra": "the model has too much material",
    "missing": "the model has too little material",
    "both": "the model's surface is out of place",
}


@dataclass(frozen=True)
class AlignedPair:
    """A model that has been aligned with its target."""

    model: Surface
    target: Surface
    placement: Placement
    model_frame: Frame
    """The camera frame of its PNG."""
    in_metres: bool
    """The target's file is of a kind that measures in metres."""

    @classmethod
    def of(
        cls, mesh: trimesh.Trimesh, wanted: trimesh.Trimesh, frame: Frame, *, in_metres: bool
    ) -> Self:
        model, target = Surface(outside(mesh)), Surface(outside(wanted))
        placement = place(model, target)
        return cls(Surface(placement.laid(model.mesh)), target, placement, frame, in_metres)

    def differences(self) -> list[Difference]:
        found = sorted(regions(self.model, self.target), key=self._extent, reverse=True)
        local = [self._local(each, rank) for rank, each in enumerate(found, 1)]
        if len(local) > _MOST_NAMED + 1:
            local[_MOST_NAMED:] = [self._rest(found[_MOST_NAMED:], local[_MOST_NAMED:])]
        return [*self._overall(found), *local]

    def forgiven(self) -> Iterator[str]:
        """Differences that the score ignores, and so are reported as warnings."""
        placement = self.placement
        if placement.resizes and (why := self._why_size_is_free()):
            yield f"The model is {1 / placement.scale:.4g} times the size of the target, {why}."
        if placement.mirrors:
            return
        turn = Rotation.from_matrix(placement.turn).as_rotvec(degrees=True)
        move = placement.centre - placement.origin
        if angle := round(np.linalg.norm(turn)):
            about = in_words(turn / np.abs(turn).max())
            yield f"The model matches the target best when turned {angle}° about ({about})."
        elif not placement.resizes and move.any():
            yield f"The model lies over the target once it is moved by ({self._words(move)})."

    def _why_size_is_free(self) -> str | None:
        times, bounds = 1 / self.placement.scale, self.target.mesh.bounds
        if self.in_metres and np.isclose(times, _MM_IN_A_METRE, rtol=0.003):
            return "as millimetres are of metres"
        radius = np.linalg.norm(self.target.mesh.vertices, axis=1).max()
        measures = np.array([self.target.side / 2, radius, np.linalg.norm(bounds[1])])
        is_unit = np.isclose(measures[:, None], [0.5, 1], rtol=1e-4).any()
        is_centred = np.abs(bounds.mean(axis=0)).max() < self.target.side / 4
        return "which was scaled to unit size" if is_unit and is_centred and times > 5 else None

    def _overall(self, found: list[Region]) -> Iterator[Difference]:
        wanted, placement = self.target.mesh, self.placement
        times = 1 / placement.scale
        resized = placement.resizes and not self._why_size_is_free()
        ours = self.model.mesh.extents * (times if resized else 1)
        sizes = ", and the target ".join(
            " × ".join(f"{float(f'{length:.4g}'):g}" for length in each)
            for each in (ours, wanted.extents)
        )
        spanning = [each.depth for each in found if self._spans(each)]
        if resized:
            weight = _ANY + 0.2 * np.sqrt(abs(np.log(times)))
            text = f"the model is {times:.4g} times the size of the target: it is {sizes}"
            yield self._at(wanted.bounds, "size", text, weight)
        elif np.abs(ours - wanted.extents).max() > max(spanning, default=np.inf) / 2:
            yield self._at(wanted.bounds, "size", f"the model is {sizes}", _ANY / 4)
        if placement.mirrors:
            flipped = np.flatnonzero(np.diag(placement.turn) < 0)
            plain = np.trace(placement.turn) == 1 and len(flipped) == 1
            how = f", with {'xyz'[flipped[0]]} reversed" if plain else ""
            text = f"the model is a mirror image of the target{how}"
            yield self._at(wanted.bounds, "mirror", text, 3 * _ANY)

    def _extent(self, region: Region) -> float:
        """Always grows as a region gets deeper or wider, so that rounds never tie."""
        side = self.target.side
        bulk = region.share * region.mean_depth / side
        return float(0.1 * np.sqrt(region.depth / side) + 6 * np.sqrt(bulk) * region.share**0.25)

    def _local(self, region: Region, rank: int) -> Difference:
        """Each further region costs less, or a draft that is wrong all over would score better."""
        side = self.target.side
        weight = _ANY * min(1, region.depth / (_CLEAR * side)) / rank + self._extent(region)
        bounds = np.array([region.low, region.high])
        size, middle = bounds[1] - bounds[0], bounds.mean(axis=0)
        where = f"about {self._words(size, ' × ')} around ({self._words(middle)})"
        feature = _FEATURES.get((region.feature_of or "", region.material))
        if feature and not self._spans(region):
            return self._at(bounds, feature[0], f"{feature[1]}, {where}", weight)
        if size.max() > side / 4 and region.depth > 1.5 * region.mean_depth:
            where += f", most of all near ({self._words(region.farthest)})"
        depth = f"{float(f'{region.depth:.2g}'):g}"
        resized = _RESIZED.get((region.shared or "", region.material))
        what = resized if resized and not self._spans(region) else _MATERIAL[region.material]
        return self._at(bounds, "shape", f"{what}: a face is up to {depth} off, in {where}", weight)

    def _spans(self, region: Region) -> bool:
        """Whether it covers a whole side of the target, and so is not a single feature."""
        return bool((region.high - region.low > 0.9 * self.target.mesh.extents).sum() > 1)

    def _words(self, numbers: Points, between: str = ", ") -> str:
        """Describes it, to about a thousandth of the target's size."""
        return in_words(numbers, between, 3 * self.target.side)

    def _rest(self, found: list[Region], named: list[Difference]) -> Difference:
        corners = np.vstack([(each.low, each.high) for each in found])
        spots = (self._words(each.farthest) for each in found[:3])
        text = f"it differs in {len(found)} more places, such as near ({'), ('.join(spots)})"
        return self._at(corners, "shape", text, sum(each.weight for each in named))

    def _at(self, points: Points, kind: str, text: str, weight: float) -> Difference:
        corners = np.array(list(itertools.product(*zip(*_bounds(points), strict=True))))
        own = self.placement.undone()(corners)
        return Difference(
            kind=kind,
            text=text,
            weight=round(weight, 5),
            box=Frame(*self.target.mesh.bounds).in_portrait(corners),
            render_box=self.model_frame.in_portrait(own),
            bounds=tuple(_bounds(corners).ravel()),
            render_bounds=tuple(_bounds(own).ravel()),
        )


def _bounds(points: Points) -> Points:
    return np.array([points.min(axis=0), points.max(axis=0)])
