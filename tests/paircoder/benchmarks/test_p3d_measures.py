"""P3D-Bench's measures, against values that geometry gives."""

import numpy as np
import pytest
import trimesh
from scipy.spatial.transform import Rotation

from paircoder.benchmarks.metrics.p3d import measuring, parts, voxels
from paircoder.benchmarks.metrics.p3d.aligning import align
from paircoder.benchmarks.metrics.p3d.scoring import with_buckets
from paircoder.benchmarks.metrics.surfaces import affine, framing, moved
from tests.toolchains.test_mesh import box, bracket
from toolchains.mesh.measuring import Surface
from toolchains.mesh.parts import MeshPart

pytestmark = pytest.mark.extra


def turned(mesh, linear):
    mesh = moved(mesh, affine(linear, np.zeros(3)))
    return moved(mesh, framing(mesh, mesh.bounds.mean(axis=0), resize=False))


def square(height=0, width=1, tilt=0):
    corners = [(0, 0, 0), (width, 0, 0), (width, 1, tilt), (0, 1, tilt)]
    return Surface(trimesh.Trimesh(np.add(corners, (0, 0, height)), [(0, 1, 2, 3)]))


def test_distances_are_squared_and_thresholds_follow_the_target():
    apart = measuring.closeness(square(0.03), square())
    assert (apart["cd"], apart["f@0.05"], apart["f@0.01"]) == pytest.approx((0.03**2, 1, 0))
    assert measuring.closeness(square(0.03, width=4), square(width=4))["f@0.01"] == 1
    # All of the half is near the whole, and 0.55 of the whole is near the half.
    half = measuring.closeness(square(width=0.5), square())
    assert half["f@0.05"] == pytest.approx(2 * 0.55 / 1.55, abs=0.015)
    assert half["cd"] == pytest.approx(0.5**3 / 3 / 2, rel=0.1)
    assert measuring.closeness(square(tilt=-1), square())["nc"] == pytest.approx(0.5**0.5)


def test_topology_counts_edges():
    cube = box(1, 1, 1)
    flipped = np.vstack([cube.faces[:1, ::-1], cube.faces[1:]])
    hinged = trimesh.util.concatenate([cube, box(1, 1, 1, at=(1, 1, 0))])
    for vertices, faces, expected in (
        (cube.vertices, cube.faces[1:], (False, 0, 0)),
        (cube.vertices, flipped, (True, 3 / 18, 0)),
        (hinged.vertices, hinged.faces, (True, 0, 1 / 35)),
    ):
        assert tuple(measuring.topology(trimesh.Trimesh(vertices, faces)).values()) == expected


def test_iou_is_shared_volume_over_all_volume():
    cube, beside = box(1, 1, 1), box(1, 1, 1, at=(0.5, 0, 0))
    assert measuring.exact_iou(cube, beside) == pytest.approx(1 / 3)
    assert voxels.iou(cube, beside) == 44 / 128  # a third, and the voxels that its ends lie in
    ball = trimesh.creation.icosphere(4, 0.5)
    assert voxels.iou(ball, cube) == pytest.approx(np.pi / 6, abs=0.01)
    hinged = (cube + box(1, 1, 1, at=(1, 1, 0))).process()
    assert measuring.exact_iou(hinged, cube) == pytest.approx(1 / 2, abs=0.01)


def test_no_slant_lets_the_outside_leak_into_voxels():
    cube = box(1, 1, 1)
    for turn in Rotation.random(5, rng=1).as_matrix():
        slanted = turned(cube, turn)
        grid = voxels.VoxelGrid(slanted.bounds, 40)
        assert grid.filled(slanted)[grid.cells(np.zeros((1, 3)))].all()


def test_faces_inside_an_assembly_are_not_sampled():
    points = voxels.Exterior(box(4, 1, 1) + box(4, 1, 1, at=(0, 0, 1))).points
    assert len(points) / 120_000 == pytest.approx(28 / 36, abs=0.015)
    assert not (np.abs(points - (0, 0, 0.5)) < (1.95, 0.45, 0.9)).all(axis=1).any()


@pytest.mark.parametrize(
    ("linear", "resize"),
    [
        (np.array([[0, 1, 0], [1, 0, 0], [0, 0, 1]]), False),
        (np.eye(3) * 0.85, True),
        (Rotation.from_euler("xz", (30, 40), degrees=True).as_matrix(), False),
    ],
    ids=("mirrored", "smaller", "slanted"),
)
def test_alignment_undoes_a_change(linear, resize):
    shape = box(1, 0.5, 0.125) if linear[0, 1] % 1 else turned(bracket(), np.eye(3) / 8)
    model = turned(shape, linear)
    aligned = moved(model, align(model, shape, resize=resize))
    assert measuring.exact_iou(aligned, shape) > 0.93
    assert aligned.volume > 0


def test_alignment_keeps_a_real_size_and_turns_no_more_than_it_must():
    matrix = align(box(2, 2, 2), box(1, 1, 1).subdivide(), resize=False)
    assert np.allclose(matrix[:3, :3], np.eye(3))


def test_parts_match_one_to_one_wherever_they_lie():
    slab, rod, ball = box(4, 2, 1), box(0.2, 0.2, 3), trimesh.creation.icosphere(2, 20)
    made = [box(1, 4, 2, at=(9, 9, 9)), slab, box(3, 0.2, 0.2), ball]
    # The two slabs are one part, so two of three are matched with two of two.
    assert parts.match(made, [slab, rod]) == pytest.approx({"part_f": 1, "part_f1": 0.8}, abs=0.01)
    assert parts.match([slab, ball], [slab, rod]) == {"part_f": 0.5, "part_f1": 0.5}


def test_pieces_that_touch_are_apart_only_if_the_program_kept_them_so():
    cubes = [box(1, 1, 1), box(1, 1, 1, at=(1, 0, 0)), box(3, 3, 3, at=(9, 0, 0))]
    for names, areas in (("abc", [54, 6, 6]), ("aaa", [54, 12])):
        made = [
            MeshPart(name, each.vertices, each.faces)
            for name, each in zip(names, cubes, strict=True)
        ]
        assert [each.area for each in parts.pieces(made)] == areas


def test_buckets_are_means_and_a_missing_iou_is_left_out():
    values = {"closed": 0, "inverted": 0.1, "non_manifold": 0.3, "part_f": 0.7, "part_f1": 0.5}
    values |= {"cd": 0.002, "f@0.05": 0.9, "f@0.01": 0.5, "nc": 0.6, "judge": 0.2}
    buckets = {"topology": 1.6 / 3, "geometry": 0.7, "part": 0.6, "score": 25 * (1.6 / 3 + 1.5)}
    assert with_buckets(values) == pytest.approx(values | buckets)
    assert with_buckets(values | {"cd": 5, "iou": 0.5})["geometry"] == pytest.approx(0.5)
