"""Scenes as models write them: for a ready-made scene, a browser or Node."""

import numpy as np
import pytest

from tests.toolchains.helpers import model, run, said
from toolchains import SetupError
from toolchains.installing import Software

pytestmark = pytest.mark.extra

BOX = "new THREE.Mesh(new THREE.BoxGeometry(4, 1, 2))"
BROWSER = f"""
    import * as THREE from 'three';
    import {{ OrbitControls }} from 'three/addons/controls/OrbitControls.js';
    import {{ EffectComposer }} from 'three/examples/jsm/postprocessing/EffectComposer';
    import {{ RoomEnvironment }} from 'three/addons/environments/RoomEnvironment.js';
    import GUI from 'three/addons/libs/lil-gui.module.min.js';
    const scene = new THREE.Scene();
    const camera = new THREE.PerspectiveCamera(45, window.innerWidth / window.innerHeight);
    const renderer = new THREE.WebGLRenderer({{ canvas: document.querySelector('#c') }});
    renderer.setPixelRatio(Math.min(devicePixelRatio, 2));
    renderer.shadowMap.enabled = true;
    document.body.appendChild(renderer.domElement);
    const room = new RoomEnvironment();
    scene.environment = new THREE.PMREMGenerator(renderer).fromScene(room).texture;
    const controls = new OrbitControls(camera, renderer.domElement);
    camera.lookAt(controls.target.set(0, 1, 0));
    new GUI().addFolder('View').add(camera, 'fov').onChange(() => {{}});
    scene.add({BOX});
    window.addEventListener('resize', () => scene.clear());
    const clock = new THREE.Clock();
    const composer = new EffectComposer(renderer);
    (function animate() {{
      requestAnimationFrame(animate);
      controls.update(clock.getDelta());
      composer.render();
    }})();
"""
STYLES = {
    "browser": BROWSER,
    "sloppy": f"mesh = {BOX}; scene.add(mesh); controls.update(); renderer.render(scene, camera)",
    "require": f"""
        const THREE = require('three'), fs = require('fs');
        const {{ STLExporter }} = require('three/examples/jsm/exporters/STLExporter.js');
        const scene = new THREE.Scene().add({BOX});
        fs.mkdirSync('/out', {{ recursive: true }});
        fs.writeFileSync('/out/model.stl', new STLExporter().parse(scene));
        process.exit(0);
    """,
    "address": f"""
        import * as THREE from 'https://cdn.example/three@0.160.0/build/three.module.js';
        import {{ mergeGeometries }} from 'https://cdn.example/three/examples/jsm/utils/BufferGeometryUtils.js';
        scene.add(new THREE.Mesh(mergeGeometries([{BOX}.geometry])));
    """,
    "on load": f"window.addEventListener('DOMContentLoaded', async () => scene.add(await {BOX}))",
    "awaits": f"await new Promise((done) => setTimeout(done, 9e9)); scene.add({BOX})",
    "imports late": f"import('three/addons/math/Lut.js').then(() => scene.add({BOX}))",
    "first frame": f"renderer.setAnimationLoop(() => scene.add({BOX})); setInterval(alert, 9)",
    "exports": f"export function createModel() {{ return new THREE.Group().add({BOX}) }}",
    "two scenes": f"""
        scene.add(new THREE.Mesh(new THREE.SphereGeometry()));
        renderer.render(new THREE.Scene().add({BOX}), camera);
    """,
    "page": f"""<!DOCTYPE html><script type="importmap">{{"imports": {{}}}}</script>
        <script src="three.min.js"></script>
        <script>new THREE.OrbitControls(camera); scene.add({BOX})</script>""",
    "saved on Windows": f"\ufeff// Würfel\r\nscene.add({BOX});\r\n",
}


def built(program, **limits):
    return run("threejs", program, format="glb", **limits)


def colours(result):
    """Linear, as a GLB keeps them."""
    return {tuple(each) for each in model(result).visual.vertex_colors[:, :3].tolist()}


@pytest.mark.parametrize("style", STYLES)
def test_each_style_of_program_gives_the_same_box(style):
    result = built(STYLES[style])
    assert (said(result), result.output) == ("", "")
    assert model(result).extents == pytest.approx((4, 2, 1))


@pytest.mark.parametrize(
    ("program", "fault", "line"),
    [
        ("const a = 1;\nconst b = (;\n", "SyntaxError", 2),
        ("import * as T from 'three';\n\nconst b = (;\n", "SyntaxError", 3),
        ("\nimport { Geometry } from 'three';", "Geometry", 2),
        ("\nimport gsap from 'gsap';", "Cannot find 'gsap'", 2),
        ("\nimport { Tea } from 'three/addons/Tea.js';", "no add-on Tea.js", 2),
        ("function f() {\n  new THREE.Vector3().copy(null);\n}\nf();", "TypeError", 2),
        ("requestAnimationFrame(() => {\n  spin();\n});", "spin is not defined", 2),
        ("(async () => {\n  await 0;\n  spin();\n})();", "spin is not defined", 3),
        ("<html>\n<script type='module'>\nspin();\n</script>", "spin is not defined", 3),
        ("throw 'no wheels';", "no wheels", None),
        ("await new Promise(() => {});", "never happens", None),
    ],
)
def test_error_names_the_fault_and_the_programs_line(program, fault, line):
    result = built(program)
    (error,) = result.errors
    assert (fault in error.message, error.line, result.output) == (True, line, ""), error


def test_groups_instances_and_mirrors_are_placed_in_the_world():
    result = built("""
        const posts = new THREE.InstancedMesh(new THREE.BoxGeometry(), undefined, 3);
        for (let i = 0; i < 3; i++) {
          posts.setMatrixAt(i, new THREE.Matrix4().makeTranslation(2 * i, 0, 0));
        }
        const fence = new THREE.Group().add(posts);
        fence.scale.set(-1, 2, 1);
        fence.position.set(0, 1, 5);
        scene.add(fence);
    """)
    assert model(result).bounds == pytest.approx(np.array([[-4.5, -5.5, 0], [0.5, -4.5, 2]]))
    assert model(result).volume == pytest.approx(6)
    assert "Meshes in the scene: Box × 3." in result.facts


def test_colours_come_from_materials_vertices_instances_and_canvases():
    result = built("""
        const paint = (settings) => new THREE.MeshStandardMaterial(settings);
        const box = () => new THREE.BoxGeometry();
        scene.add(new THREE.Mesh(box(), [paint({ color: 'red' }), paint({ color: 0x808080 })]));
        const lime = new THREE.Float32BufferAttribute(Array(24).fill([0, 1, 0]).flat(), 3);
        scene.add(new THREE.Mesh(box().setAttribute('color', lime), paint({ vertexColors: true })));
        const copies = new THREE.InstancedMesh(box(), paint(), 1);
        copies.setColorAt(0, new THREE.Color('blue'));
        scene.add(copies, new THREE.Mesh(box(), paint({ color: 'black', emissive: 'cyan' })));
        const canvas = document.createElement('canvas'), pen = canvas.getContext('2d');
        pen.fillStyle = 'yellow'; pen.fillRect(0, 0, 64, 64);
        pen.fillStyle = 'black'; pen.fillRect(0, 0, 8, 8); pen.fillText('A', 9, 9);
        scene.add(new THREE.Mesh(box(), paint({ map: new THREE.CanvasTexture(canvas) })));
    """)
    primaries = {(255, 0, 0), (0, 255, 0), (0, 0, 255)}
    assert colours(result) == primaries | {(55, 55, 55), (0, 255, 255), (255, 255, 0)}


def test_what_is_no_visible_surface_is_left_out_and_said_to_be():
    result = built(f"""
        const ball = new THREE.SphereGeometry(50), hidden = new THREE.Group();
        hidden.add(new THREE.Mesh(ball)).visible = false;
        scene.add({BOX}, hidden, new THREE.Line(ball), new THREE.Points(ball));
        scene.add(new THREE.ArrowHelper(), new THREE.Mesh(ball, new THREE.ShadowMaterial()));
        scene.add(new THREE.Mesh(ball, new THREE.MeshBasicMaterial({{ side: THREE.BackSide }})));
    """)
    assert model(result).extents == pytest.approx((4, 2, 1))
    assert result.facts[-1] == (
        "Left out of the model: invisible mesh × 2, line × 1, set of points × 1, helper × 1, "
        "sky × 1."
    )


def test_parts_are_known_by_their_name_or_their_line():
    result = built(f"""\
        scene.add(Object.assign({BOX}, {{ name: 'top' }}));
        for (const x of [-1, 1]) scene.add(new THREE.Mesh(new THREE.CylinderGeometry()));
    """)
    assert "top, 4 × 2 × 1" in result.facts[1]
    assert "2 × Cylinder (line 2), 2 × 2 × 1" in result.facts[1]


def test_mistakes_that_three_survives_are_warnings_with_their_line():
    result = built(f"""\
        scene.add({BOX});
        for (let i = 0; i < 9; i++) new THREE.MeshBasicMaterial({{ colour: 'red' }});
        new THREE.TextureLoader().load('wood.jpg');
    """)
    assert [(each.severity, each.line) for each in result.diagnostics] == [
        ("warning", 2),
        ("warning", 3),
    ]
    assert "'colour' is not a property" in said(result)
    assert "wood.jpg" in said(result)


@pytest.mark.parametrize(
    ("second_line", "words"),
    [
        ("new THREE.Mesh(new THREE.SphereGeometry()).position.y = 2;", "never added"),
        (f"new THREE.Group().add({BOX});", "never added"),
        ("new THREE.FileLoader().load('font.json', () => {});", "font.json never arrives"),
    ],
)
def test_a_part_that_never_reaches_the_scene_fails_the_run(second_line, words):
    (error,) = built(f"scene.add({BOX});\n{second_line}").errors
    assert (error.line, words in error.message) == (2, True)


def test_a_mesh_that_is_only_copied_or_is_taken_out_again_is_no_loss():
    result = built(f"const a = {BOX}, b = {BOX}; scene.add(a.clone(), b); scene.remove(b);")
    assert result.diagnostics == ()


def test_a_batch_places_each_of_its_copies():
    result = built("""
        const batch = new THREE.BatchedMesh(4, 500, 500, new THREE.MeshBasicMaterial());
        const shapes = [1, 2].map((side) => batch.addGeometry(new THREE.BoxGeometry(side, 1, 1)));
        [0, 1, 1].forEach((shape, at) => batch.setMatrixAt(
            batch.addInstance(shapes[shape]), new THREE.Matrix4().makeTranslation(5 * at, 0, 0)));
        scene.add(batch);
    """)
    assert (model(result).volume, model(result).bounds[1, 0]) == pytest.approx((5, 11))


def test_chance_and_the_clock_do_not_change_the_model():
    program = f"scene.add({BOX}.translateX(Math.random() + Date.now() % 997 + performance.now()))"
    assert model(built(program)).bounds.tolist() == model(built(program)).bounds.tolist()


def test_library_that_cannot_be_loaded_is_a_matter_of_set_up(monkeypatch, tmp_path):
    monkeypatch.setattr(Software, "node_modules", tmp_path)
    with pytest.raises(SetupError, match="install threejs"):
        built(BOX)


def test_too_many_triangles_are_refused_before_they_are_made():
    program = "scene.add(new THREE.InstancedMesh(new THREE.SphereGeometry(), undefined, 1e5))"
    assert "96,000,000 triangles, over the limit" in said(built(program))
