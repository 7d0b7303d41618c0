"""3DCodeBench: a Blender script from the description of an object."""

from collections.abc import Iterator
from pathlib import Path

from paircoder.benchmarks.base import Key, Problem, Statement
from paircoder.benchmarks.grades import Grading
from paircoder.benchmarks.metrics import models
from paircoder.benchmarks.metrics.chamfer import AgainstGolden
from paircoder.benchmarks.metrics.pictures import DINO, SIGLIP, learned_similarities
from paircoder.benchmarks.origins import Hub
from paircoder.benchmarks.reading import beside, files_in
from paircoder.inputs.files import text_of
from toolchains import InputError, SetupError

_DESCRIPTION = "prompt_description.txt"


class CodeBench3D(AgainstGolden):
    name = "3dcodebench"
    title = "3DCodeBench"
    about = "A Blender script from the description of an object"
    origin = Hub("YipengGao/3DCode", (f"3DCodeBench/*/{_DESCRIPTION}", "3DCodeBench/*/*.py"))
    metrics = (*AgainstGolden.metrics, SIGLIP, DINO)
    evidence = "The description; errors, views and sizes of the model."
    grading = "Whether it makes a mesh, and how like the golden script's that is and looks."
    differences = (
        "The paper's Navigator sees only errors, and its Chamfer and picture scores come from "
        "five candidates and repairs, not from pairing.",
        "Blender is this machine's; the paper's is 4.2.3 and the benchmark's 5.0. A golden script "
        "that does not run in it is a set-up failure.",
        "A run must leave a surface, not just a vertex. Curves, text and instances count, and "
        "hidden objects do not.",
        "SigLIP-2 and DINOv2 compare one view by our own renderer, not by EEVEE. The paper tries "
        "DINOv3 first.",
        "Chamfer's 4,000 points are seeded. The benchmark's own is squared, on 8,192 points.",
    )
    seconds = 150
    centre = "box"
    failure = 6

    def read(self, data: Path, toolchain: str | None) -> Iterator[Problem[Key]]:
        for file in files_in(data, f"3DCodeBench/*/{_DESCRIPTION}", _DESCRIPTION):
            if file.name != _DESCRIPTION:
                raise InputError(f"{file.name} is not a task's {_DESCRIPTION}, nor a folder.")
            folder = file.parent.resolve()
            description, script = (
                text_of(beside(folder, name)) for name in (_DESCRIPTION, f"{folder.name}.py")
            )
            statement = Statement(toolchain="blender", prompt=description)
            yield Problem(folder.name, statement, Key(solution=script))

    def portrait(self, problem: Problem[Key], grading: Grading) -> bytes | None:
        return models.portray(self.golden(problem, grading), grading)

    def looks(self, golden: bytes, model: bytes | None, grading: Grading) -> models.Values:
        if not grading.learned_metrics:
            return {}
        if not (target := models.portray(golden, grading)):
            raise SetupError("The golden model cannot be drawn. Run: paircoder doctor")
        render = models.portray(model, grading) if model else None
        return learned_similarities(target, render, grading, (SIGLIP, DINO))
