from tests.toolchains.samples import Samples

_GOOD = """\
const material = new THREE.MeshStandardMaterial({ color: 0xff0000 });
scene.add(new THREE.Mesh(new THREE.BoxGeometry(4, 1, 2), material));
"""

_BALL = """\
const radius = 1.5, tint = 0xff8800;
const segments = 12;
const paint = new THREE.MeshStandardMaterial({ color: tint });
scene.add(new THREE.Mesh(new THREE.SphereGeometry(radius, segments), paint));
"""

SAMPLES = Samples(
    good=_GOOD,
    broken="const size = 2;\n\nconst shape = new THREE.CubeGeometry(size);\n",
    fault="CubeGeometry",
    line=3,
    empty="scene.add(new THREE.AmbientLight());\n",
    endless="while (true) {}\n",
    reading=lambda path: f"console.log(require('fs').readFileSync({path!r}, 'utf8'));\n{_GOOD}",
    writing=lambda path: f"require('fs').writeFileSync({path!r}, '!');\n{_GOOD}",
    calling=lambda port: (
        f"await new Promise((done) => require('net').connect({port}, '127.0.0.1', done));\n{_GOOD}"
    ),
    editable={"ball": _BALL},
)
