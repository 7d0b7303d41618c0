"""P3D-Bench: a parametric model from a text, a picture, or both for an assembly."""

from collections.abc import Iterator
from pathlib import Path

from paircoder.benchmarks.base import Benchmark, Problem, Statement
from paircoder.benchmarks.grades import Grade, Grading
from paircoder.benchmarks.metrics.p3d import scoring
from paircoder.benchmarks.metrics.p3d.cases import LARGEST_TARGET_MB, P3dCase, key_of
from paircoder.benchmarks.metrics.p3d.key import P3dKey, Track
from paircoder.benchmarks.origins import Hub
from paircoder.benchmarks.reading import Row, beside, files_in, rows
from paircoder.inputs.files import File
from toolchains import InputError, SetupError
from toolchains.mesh import renderer

_ANNOTATIONS = "annotations.jsonl"
_FILES = ("*_3d_full.jsonl", "*_3d_demo.jsonl", f"text_to_3d/{_ANNOTATIONS}", _ANNOTATIONS)
_TEXT: Track = "text-to-3d"
_FORMATS: dict[Track, tuple[str, ...]] = {  # the default first
    "text-to-3d": ("cad-json", "openscad"),
    "image-to-3d": ("cadquery", "openscad", "threejs"),
    "assembly-3d": ("cadquery", "openscad"),
}
_ASKS: dict[Track, str] = {
    "text-to-3d": "Model this part, at the size that is given.",
    "image-to-3d": "Model the object in the picture, at any size.",
    "assembly-3d": "Model the assembly in the picture. Keep each part a solid of its own, in its "
    "place: where the language would fuse parts that touch, leave a hairline gap between them.",
}


class _Annotation(Row):
    uid: str
    text_param: str


class P3d(Benchmark[P3dKey]):
    name = "p3d"
    title = "P3D-Bench"
    about = "A parametric model from a text, a picture, or both for an assembly"
    key = P3dKey
    origin = Hub("SpatiaOS/P3D-Bench", (f"data/text_to_3d/{_ANNOTATIONS}",))
    toolchains = ("cad-json", "openscad", "cadquery", "threejs")
    metrics = scoring.METRICS
    evidence = "The text or picture; errors, views and sizes of the model, and its silhouette."
    grading = "Validity, topology, geometry and parts against the target mesh, and any judge."
    differences = (
        "The paper runs only the text track, with four candidates and repairs, and shows only "
        "errors. The benchmark's Score also averages over a track's formats.",
        "The metrics are written from the benchmark's description, not with its code.",
        "There is a Score only with a judge, who gets our own prompts and six views of our own.",
        "An assembly's parts are the program's separate solids. The benchmark has a model "
        "rewrite the program into parts.",
        "The hub's cases have no geometry, so they get only validity and topology.",
        "The image and assembly tracks have no golden programs. In CadQuery, one that imports "
        "the target's STEP file stands in.",
    )

    def read(self, data: Path, toolchain: str | None) -> Iterator[Problem[P3dKey]]:
        problem = None
        for file in files_in(data, *_FILES):
            for problem in (_annotated if file.name == _ANNOTATIONS else _listed)(file, toolchain):
                yield problem
        if toolchain and not problem:
            tracks = " and ".join(track for track in _FORMATS if toolchain in _FORMATS[track])
            raise InputError(
                f"{data} has no case for {toolchain}, which is for {tracks or 'none'}."
            )

    def grade(self, program: str, problem: Problem[P3dKey], grading: Grading) -> Grade:
        self.check_set_up(problem)
        return scoring.grade(problem.statement.toolchain, program, problem.key, grading)

    def check_set_up(self, problem: Problem[P3dKey]) -> None:
        if problem.key.too_large:
            raise SetupError(f"The target's meshes are over {LARGEST_TARGET_MB} MB. Coarsen them.")

    def portrait(self, problem: Problem[P3dKey], grading: Grading) -> bytes | None:
        if problem.statement.target or not problem.key.mesh:
            return None
        return renderer.present(problem.key.mesh, ".stl", grading.options()).artifacts.get("png")


def _listed(manifest: Path, toolchain: str | None) -> Iterator[Problem[P3dKey]]:
    for case in rows(manifest, P3dCase):
        if statement := _statement(case.task, case.input.text, toolchain):
            root = manifest.parent.resolve().parent / Path(case.split).name
            for name in case.input.image_paths[:1]:
                picture = File("object.png", beside(root, name).content)
                statement = statement.model_copy(update={"target": picture})
            yield Problem(case.id, statement, key_of(case, root, statement.toolchain), case.task)


def _annotated(file: Path, toolchain: str | None) -> Iterator[Problem[P3dKey]]:
    for row in rows(file, _Annotation):
        if statement := _statement(_TEXT, row.text_param, toolchain):
            yield Problem(row.uid, statement, P3dKey(track=_TEXT), _TEXT)


def _statement(track: Track, text: str, toolchain: str | None) -> Statement | None:
    """None if the track does not allow that format."""
    if toolchain and toolchain not in _FORMATS[track]:
        return None
    prompt = f"{_ASKS[track]}\n\n{text}".strip()
    return Statement(toolchain=toolchain or _FORMATS[track][0], prompt=prompt)
