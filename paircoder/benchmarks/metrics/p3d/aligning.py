"""Inside a worker: aligns a model with its target, as P3D-Bench does."""

from functools import cache
from itertools import permutations, product

import numpy as np
from scipy.optimize import minimize
from trimesh import Trimesh
from trimesh.sample import sample_surface

from paircoder.benchmarks.metrics.surfaces import affine, tree
from toolchains.mesh.parts import Points

_POINTS, _ROUGH_POINTS = 4096, 256
_FINALISTS = 3
_HOPELESS, _AS_GOOD, _CLEARLY_BETTER = 1.3, 1.05, 0.9
_STILL = np.array([1.0, 0, 0, 0])  # a scale and a shift
# All 48, mirrors included, the nearest to the identity first.
_TURNS = sorted(
    (
        np.eye(3)[list(order)] * signs
        for order in permutations(range(3))
        for signs in product((1, -1), repeat=3)
    ),
    key=lambda turn: -turn.trace(),
)


def align(model: Trimesh, target: Trimesh, *, resize: bool) -> Points:
    """The matrix for the model. Both boxes are already centred on the origin."""
    ours, theirs = (sample_surface(each, _POINTS, seed=42)[0] for each in (model, target))
    reach = 0.2 if resize else 0.4 * max(*model.extents, *target.extents)
    bounds = [(0.7, 1.3) if resize else (1, 1), *[(-reach, reach)] * 3]

    def from_axes(axes: Points) -> tuple[float, Points]:
        corners = model.vertices @ axes.T
        middle = (corners.min(axis=0) + corners.max(axis=0)) / 2
        cost, matrix = _Alignment(ours @ axes.T - middle, theirs).best(bounds)
        return cost, matrix @ affine(axes, -middle)

    plain_cost, plain = from_axes(np.eye(3))
    principal_cost, principal = from_axes(np.linalg.eigh(np.cov(ours.T))[1].T)
    return principal if principal_cost < _CLEARLY_BETTER * plain_cost else plain


class _Alignment:
    def __init__(self, ours: Points, theirs: Points) -> None:
        self._ours, self._theirs = ours, theirs
        self._our_tree, self._their_tree = map(tree, (ours, theirs))

    def best(self, bounds: list[tuple[float, float]]) -> tuple[float, Points]:
        turn = self._turn()
        found = minimize(
            self._cost,
            _STILL,
            args=(turn,),
            jac=True,
            method="L-BFGS-B",
            bounds=bounds,
            options={"maxiter": 50},
        )
        return float(found.fun), affine(found.x[0] * turn, found.x[1:])

    def _turn(self) -> Points:
        """The smallest rotation that is about as good as the best. A few points rule most out."""
        rough = np.array([self._cost(_STILL, turn, _ROUGH_POINTS)[0] for turn in _TURNS])
        finalists = rough.argsort()[:_FINALISTS]
        cost = cache(lambda index: self._cost(_STILL, _TURNS[index])[0])
        good_enough = _AS_GOOD * min(map(cost, finalists))
        hopeful = np.union1d(finalists, np.flatnonzero(rough <= _HOPELESS * rough.min()))
        return next(_TURNS[int(index)] for index in hopeful if cost(index) <= good_enough)

    def _cost(self, change: Points, turn: Points, count: int = _POINTS) -> tuple[float, Points]:
        """Squared Chamfer distance after a rotation, a scale and a shift; and its gradient."""
        scale, shift = change[0], change[1:]
        ours, theirs = self._ours[:count], self._theirs[:count]
        nearest_theirs = self._theirs[self._their_tree.query(scale * ours @ turn.T + shift)[1]]
        nearest_ours = self._ours[self._our_tree.query((theirs - shift) @ turn / scale)[1]]
        turned = np.vstack([ours, nearest_ours]) @ turn.T
        misses = scale * turned + shift - np.vstack([nearest_theirs, theirs])
        slope = 2 * np.array([(misses * turned).sum(), *misses.sum(axis=0)]) / len(misses)
        return float(np.square(misses).sum() / len(misses)), slope
