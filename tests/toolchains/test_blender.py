"""Blender scripts as models write them."""

import site
import sys
import textwrap
import time

import numpy as np
import psutil
import pytest

import toolchains
from tests.toolchains.helpers import model, run, said
from tests.toolchains.samples.blender import SAMPLES
from toolchains import Limits, Options, SetupError
from toolchains.blender import Blender
from toolchains.sandbox import warm

pytestmark = pytest.mark.extra

HELPERS = """
    import bpy
    def cube(name="Box", size=1, **place):
        bpy.ops.mesh.primitive_cube_add(size=size, **place)
        bpy.context.object.name = name
        return bpy.context.object
    def material(thing, nodes=True):
        made = bpy.data.materials.new("Paint")
        made.use_nodes = nodes
        thing.data.materials.append(made)
        return made
    def shader(thing):
        return material(thing).node_tree.nodes["Principled BSDF"]
"""
IN_THE_WORKER = f"{SAMPLES.good}import sys\nprint('toolchains' in sys.modules)"


def built(program, **limits):
    return run(
        "blender", textwrap.dedent(HELPERS) + textwrap.dedent(program), format="glb", **limits
    )


def colours(result):
    """Linear, as in Blender and in a GLB."""
    return {tuple(each) for each in model(result).visual.vertex_colors[:, :3].tolist()}


@pytest.mark.parametrize(
    "clearing",
    [
        "",
        "bpy.ops.object.select_all(action='SELECT'); bpy.ops.object.delete()",
        "bpy.data.objects.remove(bpy.data.objects['Cube'])",
        "for each in list(bpy.data.meshes): bpy.data.meshes.remove(each)",
        "bpy.data.collections['Collection'].objects.unlink(bpy.data.objects['Cube'])",
        "bpy.ops.wm.read_factory_settings(use_empty=True)",
        "bpy.ops.wm.read_factory_settings()",
        "bpy.ops.wm.read_homefile(use_empty=True)",
    ],
)
def test_start_up_cube_is_no_part_of_the_model_however_the_scene_is_cleared(clearing):
    result = built(f"{clearing}\nif __name__ == '__main__':\n    cube()")
    assert (said(result), result.output) == ("", "")
    assert model(result).extents == pytest.approx((1, 1, 1))


@pytest.mark.parametrize(
    "program",
    [
        "bpy.data.objects['Cube'].location.z = 1",
        "bpy.data.objects['Cube'].modifiers.new('Round', 'BEVEL')",
        "bpy.ops.object.delete(); cube('Cube', 2).data.materials.append(bpy.data.materials[1])",
    ],
)
def test_start_up_cube_that_is_changed_or_made_again_counts(program):
    assert model(built(program)).extents == pytest.approx((2, 2, 2))


def test_rendering_saving_and_quitting_do_no_harm(every_level, tmp_path):
    result = built(f"""
        import os, numpy
        cube()
        os.makedirs({str(tmp_path / "renders")!r}, exist_ok=True)
        bpy.context.scene.render.filepath = {str(tmp_path / "renders/box.png")!r}
        bpy.ops.render.render(write_still=True)
        bpy.ops.wm.save_as_mainfile(filepath={str(tmp_path / "box.blend")!r})
        bpy.ops.export_scene.gltf(filepath={str(tmp_path / "box.glb")!r})
        print("done")
        bpy.ops.wm.quit_blender()
    """)
    assert (said(result), result.output) == ("", "done\n")
    assert len(model(result).faces) == 12
    assert not list(tmp_path.rglob("box.*"))


def test_saving_the_skipped_render_is_no_error():
    program = "cube(); bpy.ops.render.render(); bpy.data.images['Render Result'].save_render('a')"
    assert len(model(built(program)).faces) == 12


def test_modifiers_parents_and_mirrors_are_applied_in_world_space():
    mesh = model(
        built("""
        bpy.ops.object.empty_add(location=(0, 0, 5))
        root = bpy.context.object
        root.scale.x = -2
        child = cube()
        child.parent = root
        child.modifiers.new("Row", "ARRAY").count = 3
        bpy.ops.object.mode_set(mode="EDIT")
        bpy.ops.transform.translate(value=(0, 1, 0))
    """)
    )
    assert mesh.bounds == pytest.approx(np.array([[-5, 0.5, 4.5], [1, 1.5, 5.5]]))
    assert mesh.volume == pytest.approx(6)


def test_curves_text_and_metaballs_become_parts():
    result = built("""
        bpy.ops.object.delete()
        bpy.ops.object.text_add()
        bpy.ops.object.metaball_add()
        bpy.ops.object.metaball_add(location=(1, 0, 0))
        bpy.ops.curve.primitive_bezier_circle_add(radius=0.1)
        profile = bpy.context.object
        bpy.ops.curve.primitive_bezier_curve_add()
        bpy.context.object.name = "Rail"
        bpy.context.object.data.bevel_mode = "OBJECT"
        bpy.context.object.data.bevel_object = profile
    """)
    assert said(result) == ""
    parts = result.facts[1].removeprefix("Its parts are: ").split("; ")
    assert sorted(each.partition(",")[0] for each in parts) == ["Mball", "Rail", "Text"]
    assert "2 metaball, 2 curve" in result.facts[2]


def test_instances_are_counted_where_they_stand():
    result = built("""
        source, kit = cube(), bpy.data.collections.new("Kit")
        source.users_collection[0].objects.unlink(source)
        kit.objects.link(source)
        for x in (0, 3):
            bpy.ops.object.collection_instance_add(collection="Kit", location=(x, 0, 0))
        bpy.ops.mesh.primitive_plane_add(size=2, location=(1.5, 0, 4))
        corners = bpy.context.object
        corners.instance_type = "VERTS"
        corners.show_instancer_for_render = False
        cube("Stud").parent = corners
    """)
    assert said(result) == ""
    assert model(result).volume == pytest.approx(6)
    assert model(result).extents == pytest.approx((4, 3, 5))


def test_hidden_objects_and_cutters_are_left_out_and_named():
    result = built("""
        block = cube("Block", 2)
        block.modifiers.new("Notch", "BOOLEAN").object = cube("Cutter", 2, location=(1, 1, 1))
        cube("A", 9).hide_render = True
        cube("B", 9).hide_viewport = True
        cube("C", 9).hide_set(True)
    """)
    assert model(result).volume == pytest.approx(7)
    assert "Left out as hidden: A, B, C." in result.facts
    assert "Left out as a boolean's operand: Cutter." in result.facts


def test_many_objects_of_one_name_are_described_together():
    result = built("cube('Rail')\nfor x in range(13): cube('Bar', location=(x, 0, 0))")
    assert said(result) == ""
    assert "13 × Bar, 13 × 1 × 1" in result.facts[1]


def test_objects_that_cannot_be_seen_fail_the_run():
    result = built("""
        bpy.data.objects.new("Wheel", cube().data)
        bpy.ops.curve.primitive_bezier_curve_add()
        bpy.context.object.name = "Rail"
    """)
    faceless, unlinked = (each.message for each in result.errors)
    assert faceless.startswith("No faces") and faceless.endswith("Rail.")
    assert unlinked.startswith("Never linked") and unlinked.endswith("Wheel.")


def test_a_pattern_that_is_only_copied_need_not_be_linked():
    result = built("""
        leg = bpy.data.objects.new("Leg", cube().data)
        bpy.context.collection.objects.link(leg.copy())
    """)
    assert result.diagnostics == ()


@pytest.mark.parametrize(
    "painting",
    [
        "shader(box).inputs['Base Color'].default_value = TEAL",
        "material(box, nodes=False).diffuse_color = TEAL",
        "material(box).diffuse_color = TEAL",
        """
        inputs = shader(box).inputs
        (inputs.get("Emission Color") or inputs["Emission"]).default_value = TEAL
        inputs["Emission Strength"].default_value = 1
        """,
        "box.color = TEAL",
        """
        tree = material(box).node_tree
        glow = tree.nodes.new("ShaderNodeEmission")
        glow.inputs["Color"].default_value = TEAL
        tree.links.new(glow.outputs[0], tree.nodes["Material Output"].inputs["Surface"])
        """,
        """
        node = shader(box)
        ramp = node.id_data.nodes.new("ShaderNodeValToRGB")
        ramp.color_ramp.elements[0].color = (0, 0, 0.4, 1)
        ramp.color_ramp.elements[1].color = (0, 0.4, 0.4, 1)
        node.id_data.links.new(ramp.outputs[0], node.inputs["Base Color"])
        """,
        """
        for each in box.data.color_attributes.new("Paint", "FLOAT_COLOR", "POINT").data:
            each.color = TEAL
        node = shader(box)
        painted = node.id_data.nodes.new("ShaderNodeVertexColor")
        node.id_data.links.new(painted.outputs[0], node.inputs["Base Color"])
        """,
    ],
    ids=range(8),
)
def test_colour_is_found_wherever_the_script_puts_it(painting):
    result = built("box, TEAL = cube(), (0, 0.2, 0.4, 1)\n" + textwrap.dedent(painting))
    assert colours(result) == {(0, 51, 102)}


@pytest.mark.parametrize(
    "painting",
    [
        """
        for colour in (RED, BLUE):
            material(box, nodes=False).diffuse_color = colour
        top.material_index = 1
        """,
        """
        for index, corner in enumerate(box.data.vertex_colors.new().data):
            corner.color = BLUE if index >= 20 else RED
        """,
    ],
    ids=["materials", "corners"],
)
def test_one_face_can_have_a_colour_of_its_own(painting):
    start = "box, RED, BLUE = cube(), (1, 0, 0, 1), (0, 0, 1, 1)\ntop = box.data.polygons[5]\n"
    mesh = model(built(start + textwrap.dedent(painting)))
    blue = mesh.visual.vertex_colors[mesh.faces, 2].mean(axis=1)
    assert blue.tolist() == [255 * (normal[2] > 0.5) for normal in mesh.face_normals]


@pytest.mark.parametrize(
    ("program", "fault", "line"),
    [
        ("import bpy\nx = (\n", "SyntaxError", 2),
        ("import bpy\ndef f():\n    bpy.ops.mesh.bevel()\nf()", "context is incorrect", 3),
        ("import bpy\nbpy.ops.object.polish()", "polish", 2),
        ("import sys\nsys.exit('no wheels')", "no wheels", 2),
        ("import ctypes\nctypes.string_at(0)", "crashed: Segmentation fault", None),
    ],
)
def test_error_names_the_fault_and_the_programs_line(program, fault, line):
    (error,) = run("blender", program, format="glb").errors
    assert (fault in error.message, error.line) == (True, line), error


def test_blender_has_a_time_limit_of_its_own():
    options = Options(format="glb", limits=Limits(seconds=99, blender_seconds=0.3))
    result = toolchains.get("blender").run(SAMPLES.endless, {}, options)
    assert "0.3 s, the time limit" in said(result)


def test_server_lives_inside_a_blender_of_the_same_python_until_it_is_idle(monkeypatch):
    monkeypatch.setattr(warm, "IDLE_SECONDS", 1)
    before = set(psutil.Process().children())
    program = f"{IN_THE_WORKER}\nprint(sys.implementation.cache_tag)"
    inside, python = Blender().run(program, {}, Options(format="glb")).output.split()
    assert inside == str(python == sys.implementation.cache_tag)
    while set(psutil.Process().children()) - before:
        time.sleep(0.02)


def test_one_program_leaves_nothing_for_the_next_and_chance_repeats():
    program = """
        import random, mathutils, numpy
        print(sorted(bpy.data.objects.keys()))
        cube(location=(random.random(), mathutils.noise.random(), numpy.random.rand()))
    """
    first, second = built(program), built(program)
    assert first == second
    assert first.output == "['Camera', 'Cube', 'Light']\n"


def test_program_inherits_nothing_of_blenders_to_write_to(confined):
    result = built("""
        import fcntl, os, stat
        for handle in range(256):
            try:
                found = os.fstat(handle)
            except OSError:
                continue
            if fcntl.fcntl(handle, fcntl.F_GETFL) & os.O_ACCMODE:
                print(stat.filemode(found.st_mode)[0], found.st_nlink, end=";")
    """)
    null_device, nameless_file = "c 1", "- 0"
    assert set(result.output.split(";")) == {null_device, nameless_file, ""}


def test_packages_that_blender_cannot_load_mean_a_fresh_confined_blender(monkeypatch, home):
    monkeypatch.setattr(site, "getsitepackages", lambda: ["/absent"])
    blender, options = Blender(), Options(format="glb")
    result = blender.run(IN_THE_WORKER, {}, options)
    assert result.output == "False\n"
    assert model(result).extents == pytest.approx((4, 2, 1))
    (diary := home / "diary.txt").write_text("dear diary")
    assert "FileNotFoundError" in said(blender.run(SAMPLES.reading(str(diary)), {}, options))


def test_blender_that_cannot_start_is_a_matter_of_set_up(at_level, monkeypatch, tmp_path):
    at_level("none")
    (tmp_path / "blender").write_text("#!/bin/sh\nexit 1")
    (tmp_path / "blender").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(SetupError, match=r"did not start.*install blender"):
        Blender().run(SAMPLES.good, {}, Options(format="glb"))


@pytest.mark.parametrize(
    ("version", "told"),
    [
        ((3, 4), {"not Blender 4"}),
        ((4, 3), {"not Blender 3"}),
        ((5, 0), {"not Blender 3", "use_nodes"}),
    ],
)
def test_guidance_has_the_traps_of_its_version(monkeypatch, version, told):
    monkeypatch.setattr("toolchains.blender._version", lambda: version)
    traps = ("not Blender 4", "not Blender 3", "use_nodes")
    assert {each for each in traps if each in Blender().guidance} == told


def test_guidance_names_the_installed_version():
    printed = built("print('Blender {}.{},'.format(*bpy.app.version))").output
    assert printed.strip() in toolchains.get("blender").guidance
