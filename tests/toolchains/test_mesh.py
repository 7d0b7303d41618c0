"""Views of a mesh, and how it is measured against a target."""

import io

import numpy as np
import pytest
import trimesh
from PIL import Image
from scipy.spatial.transform import Rotation

from tests.toolchains.helpers import encoded, model, said
from toolchains import Limits, Options
from toolchains.mesh import renderer, solids
from toolchains.mesh.parts import EMPTY, MeshPart, as_glb, finish
from toolchains.mesh.shape import Shape

pytestmark = pytest.mark.extra


def box(*extents, at=(0, 0, 0)):
    return trimesh.creation.box(extents).apply_translation(at)


def bracket():
    """It has no symmetry."""
    return trimesh.boolean.union([box(8, 4, 1), box(1, 2, 5, at=(3.5, 1, 2))])


def glb(*meshes, colour=(0.5, 0.5, 0.5)):
    return as_glb([MeshPart("part", each.vertices, each.faces, colour) for each in meshes])


def inspected(mesh, **target):
    result = renderer.inspect(mesh if isinstance(mesh, bytes) else glb(mesh), target, Options())
    assert not result.errors, result.output
    return result, Shape.model_validate_json(result.artifacts["shape"])


def pixels(png):
    return np.asarray(Image.open(io.BytesIO(png)).convert("RGB")).astype(int)


def magenta(mesh):
    red, green, _ = mesh.visual.vertex_colors[:, :3].astype(int).T
    return mesh.vertices[red - green > 180]


def test_the_same_shape_in_other_triangles_is_a_perfect_match(confined):
    result, shape = inspected(bracket().subdivide(), glb=glb(bracket()))
    assert result.diagnostics == ()
    assert (shape.closeness, shape.likeness.iou) == (1, 1)
    assert shape.likeness.fine_f_score > 0.99
    assert shape.likeness.normal_consistency > 0.97
    assert shape.likeness.chamfer < 1e-5
    assert result.artifacts["differences"] == b"[]"


def test_measures_agree_with_geometry():
    # A lid is 2 too low on a cube of 10. Within 0.5 of the other surface are: of the model's 520,
    # all but 9 × 9 of its lid; of the target's 600, all but its lid and 1.5 of each wall.
    low = box(10, 10, 8, at=(0, 0, -1))
    pins = [box(0.01, 0.01, 0.01, at=(0, 0, 4.995))]  # so that their boxes already agree
    _, shape = inspected(glb(low, *pins), glb=glb(box(10, 10, 10)))
    precision, recall = (520 - 81) / 520, (600 - 100 - 60) / 600
    assert shape.closeness == pytest.approx(
        2 * precision * recall / (precision + recall), abs=0.015
    )
    assert shape.likeness.iou == pytest.approx(0.8, abs=0.001)


def test_an_unrelated_shape_scores_low():
    assert inspected(trimesh.creation.icosphere(), glb=glb(bracket()))[1].closeness < 0.3


def test_a_missing_hole_is_marked_in_the_middle_of_its_face():
    plate = box(20, 20, 4)
    drilled = trimesh.boolean.difference([plate, trimesh.creation.cylinder(3, 9)])
    result, _ = inspected(plate, glb=glb(drilled))
    marked = magenta(
        model(result.model_copy(update={"artifacts": {"glb": result.artifacts["excess"]}}))
    )
    assert len(marked) > 20
    assert np.hypot(*marked[:, :2].T).max() < 3


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda mesh: mesh.apply_translation((0, 0, 7)), "moved by (0, 0, -7)"),
        (
            lambda mesh: mesh.apply_transform(
                trimesh.transformations.rotation_matrix(np.pi / 2, (1, 0, 0))
            ),
            "turned 90° about (-1, 0, 0)",
        ),
    ],
)
def test_place_and_a_quarter_turn_are_forgiven_and_said(change, words):
    result, shape = inspected(change(bracket()), glb=glb(bracket()))
    assert shape.closeness == 1
    assert [words in each.message for each in result.diagnostics] == [True]


def test_overlapping_parts_share_their_volume_once():
    halves = glb(box(6, 4, 4, at=(-1, 0, 0)), box(6, 4, 4, at=(1, 0, 0)))
    assert inspected(halves, glb=glb(box(8, 4, 4)))[1].likeness.iou == 1


def test_a_cavity_is_no_part_of_the_volume():
    hollow = trimesh.boolean.difference([box(4, 4, 4), box(2, 2, 2)])
    assert inspected(hollow, glb=glb(box(4, 4, 4)))[1].likeness.iou == 56 / 64


def test_topology_counts_open_flipped_and_shared_edges():
    cube = box(1, 1, 1)
    opened = trimesh.Trimesh(cube.vertices, cube.faces[1:])
    flipped = trimesh.Trimesh(cube.vertices, [cube.faces[0][::-1], *cube.faces[1:]])
    result, shape = inspected(opened, glb=glb(cube))
    assert (shape.topology.open, shape.likeness.iou) == (3, None)
    assert "The surface is not closed" in result.facts[0]
    assert inspected(flipped)[1].topology.flipped == 3
    assert inspected(glb(cube, box(1, 1, 1, at=(1, 1, 0))))[1].topology.non_manifold == 1


def test_parts_that_touch_are_no_flaw_and_patches_make_one_surface():
    left, right = box(2, 2, 2), box(2, 2, 2, at=(2, 0, 0))
    touching = [
        MeshPart("a", left.vertices, left.faces),
        MeshPart("b", right.vertices, right.faces),
    ]
    patches = [
        MeshPart("a", left.vertices, left.faces[:5]),
        MeshPart("b", left.vertices, left.faces[5:]),
    ]
    for parts, whole in ((touching, box(4, 2, 2, at=(1, 0, 0))), (patches, left)):
        _, shape = inspected(as_glb(parts), glb=glb(whole))
        assert (shape.topology.non_manifold, shape.topology.open, shape.likeness.iou) == (0, 0, 1)


def test_the_cut_is_filled_where_parts_overlap_and_nowhere_else():
    floor = trimesh.Trimesh([[-4, -1, -3], [4, -1, -3], [0, 1, -3]], [[0, 1, 2]])
    cross = glb(box(8, 1, 1, at=(0, 0, 2)), box(1, 1, 6), floor, colour=(0, 0, 1))
    tile = pixels(inspected(cross)[0].artifacts["views"])[:512, 1024:]
    cut = tile[..., 0] - tile[..., 2] > 40
    assert cut[256, 246] and cut[150:165, 246].all()
    assert not cut[300, 150:200].any()
    assert cut[:256].sum() > 2 * cut[256:].sum()


def test_views_have_the_models_colour_stand_upright_and_show_its_inside(every_level):
    hollow = trimesh.boolean.difference([box(2, 2, 6), box(1, 1, 5)])
    sheet = pixels(inspected(glb(hollow, colour=(0, 0, 1)))[0].artifacts["views"])
    blue = sheet[..., 2] - sheet[..., 0] > 100
    rows, columns = np.nonzero(blue[512:, :512])
    assert np.ptp(rows) / np.ptp(columns) == pytest.approx(3, abs=0.1)
    cut = sheet[:512, 1024:, 0] - sheet[:512, 1024:, 2] > 40
    assert cut.sum() > 5000
    assert not cut[256, 240:270].any()


def test_views_alone_come_as_a_portrait_or_a_sheet_with_no_warning():
    drawn = [renderer.portray(glb(bracket()), Options(), count) for count in (1, 4)]
    portrait, sheet = (pixels(each.artifacts["png"]) for each in drawn)
    assert sheet.shape == (1024, 1024, 3)
    assert (sheet[40:500, :500] == portrait[40:500, :500]).all()
    assert drawn[1].output == ""


def test_a_picture_is_matched_from_the_side_that_it_shows():
    turned = bracket()
    turned.vertices = Rotation.from_euler("z", -120, degrees=True).apply(turned.vertices)
    picture = renderer.portray(glb(turned), Options()).artifacts["png"]
    result, shape = inspected(bracket(), png=picture)
    assert shape.closeness > 0.9
    assert np.abs(pixels(result.artifacts["png"]) - pixels(picture)).mean() < 25
    assert inspected(trimesh.creation.icosphere(), png=picture)[1].closeness < 0.4


def test_holes_that_show_the_background_count_against_a_picture():
    holes = [box(3, 3, 9, at=(x, y, 0)) for x in (-6, 6) for y in (-4, 4)]
    drilled = trimesh.boolean.difference([box(20, 14, 0.5), *holes])
    picture = renderer.portray(glb(drilled), Options()).artifacts["png"]
    assert inspected(drilled, png=picture)[1].closeness > 0.95
    assert inspected(box(20, 14, 0.5), png=picture)[1].closeness < 0.9


def test_the_matching_view_has_the_size_and_place_that_the_target_has():
    picture = Image.new("RGB", (300, 200), "white")
    picture.paste("grey", (150, 40, 250, 90))
    result, _ = inspected(box(2, 1, 1), png=encoded(picture))
    rows, columns = np.nonzero(pixels(result.artifacts["png"]).min(axis=2) < 230)
    drawn = columns.min(), rows.min(), columns.max(), rows.max()
    assert drawn == pytest.approx((150, 40, 249, 89), abs=2)
    assert "0° round from the front" in result.facts[-1]


def test_a_picture_with_a_busy_background_gives_no_score():
    noise = np.random.default_rng(0).integers(0, 255, (64, 64, 3), np.uint8)
    result, shape = inspected(bracket(), png=encoded(Image.fromarray(noise)))
    assert shape.closeness is None
    assert "background is not plain" in result.facts[-1]


@pytest.mark.parametrize("size", [1e-5, 1e7])
def test_a_flat_tiny_or_huge_model_is_drawn_and_measured(size):
    sheet = trimesh.Trimesh(np.array([[0, 0, 0], [1, 0, 0], [0, 1, 0]]) * size, [[0, 1, 2]])
    result, shape = inspected(sheet, glb=glb(sheet))
    assert shape.closeness == 1
    assert (pixels(result.artifacts["png"]) < 250).mean() > 0.05


def test_any_soup_of_triangles_and_boxes_can_be_welded_cut_and_counted():
    random = np.random.default_rng(0)
    for _ in range(150):
        boxes = [box(*random.integers(1, 3, 3), at=random.integers(0, 3, 3)) for _ in range(3)]
        parts = [MeshPart(random.choice(["a", "b"]), each.vertices, each.faces) for each in boxes]
        corners = random.integers(0, 3, (6, 3)).astype(float)
        parts.append(MeshPart("soup", corners, random.integers(0, 6, (random.integers(1, 9), 3))))
        mesh = solids.welded(parts[: random.integers(1, 5)])
        assert 0 <= solids.solid(mesh).volume() <= 24 + 8
        assert (solids.section(mesh, 0.25).vertices[:, 1] == 0.25).all()
        assert solids.topology(mesh).edges >= 18


def test_a_dense_mesh_is_coarsened_to_show_its_distance_and_still_matches_itself():
    dense = glb(trimesh.creation.torus(1, 0.3, major_sections=800, minor_sections=320))
    result, shape = inspected(dense, glb=dense)
    assert len(result.artifacts["excess"]) < len(dense) / 3
    assert (shape.closeness, shape.likeness.iou) == (1, None)
    assert result.artifacts["differences"] == b"[]"


def test_what_a_program_passes_off_as_a_mesh_is_an_error():
    assert "damaged" in said(renderer.inspect(b"glTF, honestly", {}, Options()))


def test_a_model_that_cannot_be_used_says_why():
    cube = box(1, 1, 1)

    def fault(vertices, **limits):
        return said(finish([MeshPart("lid", vertices, cube.faces)], "glb", Limits(**limits)))

    assert EMPTY in fault(cube.vertices * 0)
    assert "lid has coordinates that are not finite" in fault(cube.vertices * np.nan)
    assert "12 triangles, over the limit of 11" in fault(cube.vertices, triangles=11)
