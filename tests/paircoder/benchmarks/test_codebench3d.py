"""3DCodeBench."""

import io

import pytest
from PIL import Image

from paircoder.benchmarks.adapters import codebench3d
from paircoder.benchmarks.grades import Grading
from tests.paircoder.benchmarks.contract import SECRET, Contract
from toolchains import InputError

pytestmark = pytest.mark.extra


class TestCodeBench3D(Contract):
    name = "3dcodebench"
    right = "import bpy\nbpy.ops.mesh.primitive_cone_add(radius1=2, depth=4, location=(3, 0, 0))"
    wrong = "import bpy\nbpy.ops.mesh.primitive_torus_add()"

    def write(self, folder):
        task = folder / "3DCodeBench" / SECRET
        task.mkdir(parents=True)
        (task / "prompt_description.txt").write_text("A cone, as tall as it is wide.")
        (task / f"{SECRET}.py").write_text(
            f"import bpy\nbpy.ops.mesh.primitive_cone_add() #{SECRET}"
        )
        return folder

    def test_one_task_can_be_read_alone(self, benchmark, problem, tmp_path):
        task = tmp_path / "data" / "3DCodeBench" / SECRET
        for data in (task, task / "prompt_description.txt"):
            assert list(benchmark.read(data, None)) == [problem]
        (task / f"{SECRET}.py").unlink()
        with pytest.raises(InputError, match=rf"{SECRET}\.py cannot be read"):
            list(benchmark.read(task, None))

    def test_a_failure_counts_as_six(self, benchmark, problem):
        assert benchmark.grade("1 / 0", problem, Grading()).metrics == {"run": 0, "chamfer": 6}

    def test_pictures_are_compared_with_the_portrait(self, benchmark, problem, monkeypatch):
        portrait = benchmark.portrait(problem, Grading())
        assert len(Image.open(io.BytesIO(portrait)).convert("L").getcolors()) > 20

        def compare(target, render, grading, metrics):
            assert target == portrait
            return {
                each.name: 0 if render is None else 0.5 + (render == target) for each in metrics
            }

        monkeypatch.setattr(codebench3d, "learned_similarities", compare)
        for program, expected in ((problem.key.solution, 1.5), (self.wrong, 0.5), ("", 0)):
            metrics = benchmark.grade(program, problem, Grading(learned_metrics=True)).metrics
            assert metrics["siglip"] == metrics["dino"] == expected
