"""What a model's findings say, and what they leave unsaid."""

import numpy as np
import pytest
import trimesh
from manifold3d import Manifold

from paircoder.figures.finding import share_left
from toolchains.mesh.differences import AlignedPair
from toolchains.mesh.views import Frame

pytestmark = pytest.mark.extra


def rod(diameter, height, at, sides=48):
    return Manifold.cylinder(height, diameter / 2, diameter / 2, sides).translate(at)


def block(size, at=(0, 0, 0)):
    return Manifold.cube(size).translate(at)


def plate(bore=10, sides=48, thick=6):
    return block((90, 50, thick)) - rod(bore, 20, (30, 20, -1), sides)


def mesh(*solids):
    made = (each.to_mesh64() for each in solids)
    return trimesh.util.concatenate(
        [trimesh.Trimesh(each.vert_properties, each.tri_verts.astype(int)) for each in made]
    )


def laid(model, target):
    model, target = (mesh(*np.ravel([each])) for each in (model, target))
    return AlignedPair.of(model, target, Frame(*model.bounds), in_metres=False)


def left(found):
    return share_left(sum(each.weight for each in found))


CHAMFER = Manifold.cube((200, 1, 1), center=True).rotate((45, 0, 0)).translate((0, 0, 6))
HANDED = plate() + block((8, 8, 20), (60, 0, 0)) + block((5, 9, 10), (10, 41, 0))


@pytest.mark.parametrize(
    ("target", "words", "place"),
    [
        (plate() - rod(1.5, 9, (70, 30, -1)), "lacks a hole or pocket", (70, 30, 3)),
        (plate() + rod(4, 9, (70, 30, 0)), "lacks a boss or part", (70, 30, 7.5)),
        (plate() - rod(16, 9, (30, 20, 5.6)), "too small: a face is up to 0.4", (30, 20, 5.8)),
        (plate() - CHAMFER, "too much material: a face is up to 0.5", (45, 0.3, 5.7)),
        (plate(bore=9.4), "hole or pocket is too large: a face is up to 0.3", (30, 20, 3)),
        (plate(sides=6), "hole or pocket is too large", (30, 20, 3)),
    ],
    ids=["small hole", "boss", "shallow counterbore", "chamfer", "narrower bore", "hexagon"],
)
def test_one_small_feature_is_one_finding_in_its_place(target, words, place):
    (found,) = laid(plate().translate((7, 0, -20)), target).differences()
    assert words in found.text
    assert left([found]) < 0.9
    middle, own = (np.reshape(e, (2, 3)).mean(axis=0) for e in (found.bounds, found.render_bounds))
    assert middle == pytest.approx(place, abs=0.5)
    assert own == pytest.approx(np.add(place, (7, 0, -20)), abs=0.5)


@pytest.mark.parametrize("seed", range(3))
def test_other_sides_to_every_circle_are_no_difference(seed):
    random = np.random.default_rng(seed)
    wide, bore, ball = random.uniform((30, 3, 4), (60, 12, 9))

    def knob(sides):
        body = rod(wide, 8, (0, 0, 0), sides) + Manifold.sphere(ball, sides).translate((0, 0, 9))
        return body - rod(bore, 30, (wide / 3, 0, -1), sides)

    overlay = laid(knob(int(random.integers(16, 32))), knob(int(random.integers(48, 128))))
    assert (overlay.differences(), list(overlay.forgiven())) == ([], [])


def test_uneven_triangles_on_a_free_form_face_are_no_difference():
    scattered = trimesh.unitize(np.random.default_rng(0).normal(size=(700, 3)))
    pebble = Manifold.hull_points(scattered).scale((30, 20, 15))
    assert laid(pebble, Manifold.sphere(1, 128).scale((30, 20, 15))).differences() == []


def test_faces_that_are_buried_in_overlapping_parts_are_no_difference():
    parts = [block((20, 20, 4)), rod(6, 15, (10, 10, 1))]
    assert laid(parts, parts[0] + parts[1]).differences() == []


def test_a_nearly_symmetrical_part_is_turned_the_one_way_that_fits():
    dimpled = block((60, 40, 6)) - rod(2, 3, (20, 10, 4))
    assert laid(dimpled.rotate((90, 0, 180)), dimpled).differences() == []


def test_a_mirror_image_is_one_finding():
    (found,) = laid(HANDED.mirror((1, 0, 0)), HANDED).differences()
    assert found.text == "the model is a mirror image of the target, with x reversed"


def test_one_wrong_length_is_named():
    found = laid(plate(thick=7), plate()).differences()
    assert found[0].text == "the model is 90 × 50 × 7, and the target 90 × 50 × 6"
    assert left(found) < 0.9


def test_size_counts_unless_the_target_was_scaled_to_unit_size():
    (found,) = laid(plate().scale((1.02,) * 3), plate()).differences()
    assert found.text.startswith("the model is 1.02 times the size") and left([found]) < 0.9
    overlay = laid(plate(), plate().translate((-45, -25, -3)).scale((1 / 90,) * 3))
    assert overlay.differences() == []
    assert "scaled to unit size" in next(overlay.forgiven())


def test_each_step_towards_the_target_scores_higher():
    rounds = [block((90, 50, 6)), plate(bore=6), plate(bore=9), plate()]
    scores = [left(laid(each, plate()).differences()) for each in rounds]
    assert scores == sorted(set(scores)) and scores[-1] == 1
